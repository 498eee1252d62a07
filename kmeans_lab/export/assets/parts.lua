-- What the filters for Typst and for Word share.

local parts = {}

-- Give the columns the widths that tables.py chose, or else leave them to the typesetter.
function parts.share_columns(grid, wanted)
  local shares = (grid.attributes.shares or ""):gmatch("%S+")
  grid.colspecs = grid.colspecs:map(function()
    return { "AlignDefault", wanted and tonumber(shares() or "") or nil }
  end)
end

function parts.is_pictures(paragraph)
  local allowed = { Image = true, Space = true, SoftBreak = true }
  return not paragraph.content:find_if(function(item) return not allowed[item.t] end)
end

return parts
