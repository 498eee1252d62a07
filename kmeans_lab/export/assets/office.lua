-- For Word and PowerPoint: sizes for pictures and columns, and pandoc's equations for the slides.

local MILLIMETRES = 160 / 720 -- for each pixel of a picture's width

local file = assert(io.open("formulas.json", "rb"))
local formulas, equations = pandoc.json.decode(file:read("a"), false), {}
file:close()

function Span(span)
  local number = span.attributes.formula
  if not number then return end
  equations[number] = equations[number]
    or pandoc.utils.blocks_to_inlines(pandoc.read(formulas[number + 1].mathml, "html").blocks)
  return equations[number]
end

function Image(image)
  image.attributes = { width = image.attributes.width * MILLIMETRES .. "mm" }
  return image
end

function CodeBlock(code)
  return pandoc.CodeBlock(code.text, { class = code.attributes.syntax })
end

function Table(grid)
  local number = 0
  for share in (grid.attributes.shares or ""):gmatch("%S+") do
    number = number + 1
    if grid.colspecs[number] then grid.colspecs[number] = { "AlignDefault", tonumber(share) } end
  end
  return grid
end
