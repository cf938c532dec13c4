-- Tiles a stencil across its time loop, so that several steps work on one piece of the grid while
-- it is in the cache. The tile pass skews the loops as far as the dependences need.
--
--     whet tune heat.c --recipe time-tiles
whet.version(1)

-- A time loop's counter is in no subscript: each step goes over the same grid.
local function is_time_loop(code)
  local is = code.kind == "loop" and code.depth > 1
  code:walk(function(node)
    is = is and not (node.kind == "element" and node:mentions(code.counter))
    return is
  end)
  return is
end

local function tile_time(nest)
  local code = nest:code()
  if not is_time_loop(code) then
    return
  end
  local sizes = { whet.power_of_two("steps", 2, 128, 16) }
  for level = 2, code.depth - 1 do
    sizes[level] = whet.power_of_two("rows" .. level - 1, 4, 256, 32)
  end
  -- Whole rows, size 0, keep the innermost loop long enough for vectors.
  local columns = code.depth == 2 and { 2048, 512, 8192 } or { 0, 256, 1024 }
  sizes[code.depth] = whet.choice("columns", columns)
  if nest:try("tile", { size = sizes, line = nest:describe().line }) then
    nest:try("vectorize")
  end
end

if not ... then
  whet.nests({}, tile_time)
end
return tile_time
