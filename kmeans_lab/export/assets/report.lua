-- For the report's pages: what goes on the cover, what may float, and what stays together.

local SHORT_CONTENTS = 30 -- entries

local function typst(code) return pandoc.RawBlock("typst", code) end

local function is_exhibit(block)
  local grid = block.t == "Div" and block.classes[1] == "table" and block.content[#block.content]
  return block.t == "Figure" or grid and grid.t == "Table" and #grid.bodies == 1 and #grid.bodies[1].body <= 20
end

local function is_formula(block)
  local first = block and block.t == "Para" and block.content[1]
  return first and first.t == "Span" and first.classes:includes("display")
end

local function is_references(block)
  return block and block.t == "Div" and block.classes[1] == "references"
end

function Pandoc(document)
  local given, blocks, meta = document.blocks, pandoc.Blocks({}), {}
  local entries = given:filter(function(block) return block.t == "Header" and block.level <= 2 end)
  local chapter = 0
  meta.long = #entries > SHORT_CONTENTS
  for index, block in ipairs(given) do
    if meta.long and block.t == "Header" and block.level == 1 and not is_references(given[index + 1]) then
      chapter = chapter + 1
      blocks:insert(typst("#pagebreak(weak: true)"))
    end
    local class = block.t == "Div" and block.classes[1]
    if class == "abstract" or class == "checks" or class == "record" then
      meta[class] = block.content
    elseif is_exhibit(block) then
      local position = #blocks + 1
      while position > 1 and blocks[position - 1].t == "Header" do position = position - 1 end
      blocks:insert(position, typst("#before-exhibit(" .. index .. ")"))
      blocks:extend({ typst("#exhibit(" .. index .. ", " .. chapter .. ")["), block, typst("]") })
    elseif block.t == "Para" and is_formula(given[index + 1]) then
      blocks:extend({ typst("#lead-in["), block, typst("]") })
    else
      blocks:insert(block)
    end
  end
  return pandoc.Pandoc(blocks, meta)
end
