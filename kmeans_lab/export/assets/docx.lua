-- For Word: each part gets a named style, which word.py defines. word.py adds the cover too.

local STYLES = { finding = "Finding", references = "Bibliography", record = "Record",
  abstract = "Abstract", ["front-title"] = "Abstract Title", caption = "Table Caption",
  center = "Centred", right = "Flush Right", continued = "Continued" }

local function styled(style, blocks)
  local paragraphs = pandoc.Blocks(blocks):map(function(block)
    return block.t == "Plain" and pandoc.Para(block.content) or block
  end)
  return pandoc.Div(paragraphs, { ["custom-style"] = style })
end

local function xml(text) return pandoc.RawInline("openxml", text) end

local function mark(kind) return '<w:r><w:fldChar w:fldCharType="' .. kind .. '"/></w:r>' end

local function field(instruction)
  return mark("begin") .. '<w:r><w:instrText xml:space="preserve">' .. instruction
    .. "</w:instrText></w:r>" .. mark("separate")
end

local file = assert(io.open("equations.json", "rb"))
local equations = pandoc.json.decode(file:read("a"), false)
file:close()

-- With a counter of Word's own, so that a caption added there takes the next number.
local function counted(label)
  local word, space, number, stop = pandoc.utils.stringify(label):match("^(.-)(\u{a0})(%d+)(.*)$")
  if not word then return label end
  return { pandoc.Str(word .. space), xml(field("SEQ " .. word)), pandoc.Str(number), xml(mark("end")), pandoc.Str(stop) }
end

function Span(span)
  if span.attributes.formula then return xml(equations[span.attributes.formula + 1]) end
  local ink = span.attributes.ink
  local style = ink and "Ink " .. ink:sub(2) or span.classes[1] == "note" and "Note"
  if style then return pandoc.Span(span.content, { ["custom-style"] = style }) end
  if span.classes[1] == "label" then return pandoc.Strong(counted(span.content)) end
end

function Div(div)
  if STYLES[div.classes[1]] then return pandoc.Div({ styled(STYLES[div.classes[1]], div.content) }, div.attr) end
end

function Figure(figure)
  local parts = { styled("Captioned Figure", figure.content), styled("Image Caption", figure.caption.long) }
  return pandoc.Div(parts, pandoc.Attr(figure.identifier))
end

function Para(paragraph)
  local first = paragraph.content[1]
  if first and first.t == "RawInline" and first.text:match("^<m:oMathPara") then
    return styled("Centred", { paragraph })
  elseif require("parts").is_pictures(paragraph) then
    return styled("Figure", { paragraph })
  end
end

function Image(image)
  image.attributes = { width = image.attributes.width * 160 / 720 .. "mm" } -- 720 pixels fill a line
  return image
end

function CodeBlock(code) return pandoc.CodeBlock(code.text, { class = code.attributes.syntax }) end

function Table(grid)
  require("parts").share_columns(grid, true)
  -- Word sets text hard against the foot of a table.
  local gap = '<w:p><w:pPr><w:spacing w:after="0" w:line="180" w:lineRule="exact"/></w:pPr></w:p>'
  return { grid, pandoc.RawBlock("openxml", gap) }
end

-- Links with page references. A TOC field would stay empty in LibreOffice until it is updated.
local function contents(blocks, title)
  local entries = pandoc.List()
  for _, heading in ipairs(blocks) do
    if heading.t == "Header" and heading.level <= 2 then
      local words = heading.content:walk({ Link = function(link) return link.content end })
      local page = "<w:r><w:tab/></w:r>" .. field("PAGEREF " .. heading.identifier .. " \\h") .. mark("end")
      local link = xml('<w:hyperlink w:anchor="' .. heading.identifier .. '">')
      local entry = { link, pandoc.Span(words), xml(page .. "</w:hyperlink>") }
      entries:insert(styled("toc " .. heading.level, { pandoc.Para(entry) }))
    end
  end
  entries:insert(1, styled("TOC Heading", { pandoc.Para({ pandoc.Str(title) }) }))
  return entries
end

function Pandoc(document)
  local blocks = document.blocks
  local _, first = blocks:find_if(function(block) return block.t == "Header" end)
  for offset, entry in ipairs(contents(blocks, document.meta.contents)) do
    blocks:insert(first + offset - 1, entry)
  end
  return pandoc.Pandoc(blocks, { lang = document.meta.lang })
end
