-- The classic tuning of a perfect nest: loop order, one tile size a loop, and unroll-and-jam.
--
--     whet tune program.c --recipe cache-tiles
whet.version(1)

local MOST_LOOPS = 4

-- The counters of the loops that hold nothing but the next.
local function perfect_counters(code)
  local names = {}
  while code and code.kind == "loop" and #names < MOST_LOOPS do
    table.insert(names, code.counter.name)
    code = #code.body.items == 1 and code.body.items[1]
  end
  return names
end

local function tile_for_cache(nest)
  local names = perfect_counters(nest:code())
  if #names < 2 then
    return
  end
  local order = whet.permutation("order", names)
  if table.concat(order, ":") ~= table.concat(names, ":") then
    nest:apply("interchange", { order = order })
  end
  if whet.switch("tile", true) then
    local sizes = {}
    for i, name in ipairs(order) do
      sizes[i] = whet.power_of_two("size_" .. name, 8, 512, i == #order and 256 or 32)
    end
    nest:try("tile", { size = sizes })
  end
  local factor = whet.choice("jam", { 1, 2, 4, 8 })
  if factor > 1 then
    nest:apply("unroll-jam", { factor = factor, loop = order[#order - 1] })
  end
end

if not ... then
  whet.nests({}, tile_for_cache)
end
return tile_for_cache
