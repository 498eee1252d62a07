-- For the lecture: each slide is one call of `slide` in slides.typ, with its parts as arguments.

local function typst(code) return pandoc.RawBlock("typst", code) end

function Div(div)
  if div.classes[1] ~= "slide" then return end
  local blocks = pandoc.Blocks({ typst("#slide(") })
  for _, part in ipairs(div.content) do
    local kind, file = part.classes[1] or "", ""
    if kind == "picture" then part:walk({ Image = function(image) file = image.src end }) end
    blocks:insert(typst('(kind: "' .. kind .. '", file: "' .. file .. '", body: ['))
    blocks:extend(kind == "picture" and {} or part.content)
    blocks:insert(typst("]),"))
  end
  return blocks .. pandoc.Blocks({ typst(")") })
end
