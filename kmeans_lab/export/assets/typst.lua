-- For the PDFs: each part is handed to a function of common.typ. Text goes as strings, not as markup.

local STYLES = { finding = "finding", references = "references", caption = "table-caption",
  table = "captioned-table", center = "align(center)", right = "align(right)",
  continued = "continued", ["front-title"] = "front-title" }
local SPANS = { note = "note", number = "section-number", label = "strong", mark = "highlight" }

local function quoted(text)
  return '"' .. text:gsub('[\\"]', "\\%0"):gsub("\n", "\\n") .. '"'
end

local function inline(code) return pandoc.RawInline("typst", code) end
local function block(code) return pandoc.RawBlock("typst", code) end

local function inside(call, blocks, id)
  local label = id and id ~= "" and "<" .. id .. ">" or ""
  return pandoc.Blocks({ block("#" .. call .. "[") }) .. blocks .. pandoc.Blocks({ block("]" .. label) })
end

local function around(call, inlines)
  return pandoc.Inlines({ inline("#" .. call .. "[") }) .. inlines .. pandoc.Inlines({ inline("];") })
end

local calls = {}

function calls.Span(span)
  if span.attributes.formula then return inline("#formula(" .. span.attributes.formula .. ");") end
  if span.attributes.ink then return around('text(rgb("' .. span.attributes.ink .. '"))', span.content) end
  if span.identifier ~= "" then return inline("#metadata(none)<" .. span.identifier .. ">") end
  return SPANS[span.classes[1]] and around(SPANS[span.classes[1]], span.content) or span.content
end

function calls.Image(image)
  local alt = quoted(pandoc.utils.stringify(image.caption))
  return inline("#picture(" .. quoted(image.src) .. ", " .. image.attributes.width .. ", " .. alt .. ");")
end

function calls.Link(link)
  local id = link.target:match("^#(.+)")
  return around("link(" .. (id and "<" .. id .. ">" or quoted(link.target)) .. ")", link.content)
end

function calls.Code(code) return inline("#raw(" .. quoted(code.text) .. ");") end

function calls.LineBreak() return inline("#linebreak();") end

function calls.CodeBlock(code)
  local language = code.attributes.syntax and quoted(code.attributes.syntax) or "none"
  return block("#raw(block: true, lang: " .. language .. ", " .. quoted(code.text) .. ")")
end

function calls.HorizontalRule() return block("#rule") end

function calls.Div(div)
  local call = STYLES[div.classes[1]]
  return call and inside(call, div.content, div.identifier) or div.content
end

function calls.Figure(figure)
  local caption = inside("figure-caption", figure.caption.long)
  return inside("captioned-figure", figure.content .. caption, figure.identifier)
end

function calls.Table(grid)
  local caption = grid.caption.long
  require("parts").share_columns(grid, grid.attributes.wraps)
  grid.caption.long, grid.attr = {}, pandoc.Attr("", { "typst:no-figure" })
  return (#caption > 0 and inside("table-caption", caption) or {}) .. pandoc.Blocks({ grid })
end

local function centred(paragraph)
  if require("parts").is_pictures(paragraph) then
    return pandoc.Div({ paragraph }, { class = "center" })
  end
end

local function strings(inlines)
  local result, run = pandoc.Inlines({}), {}
  local function flush()
    if #run > 0 then result:insert(inline("#" .. quoted(table.concat(run)) .. ";")) end
    run = {}
  end
  for _, item in ipairs(inlines) do
    if item.t == "Str" or item.t == "Space" or item.t == "SoftBreak" then
      run[#run + 1] = item.text or " "
    else
      flush()
      result:insert(item)
    end
  end
  flush()
  return result
end

return { { Para = centred }, calls, { Inlines = strings } }
