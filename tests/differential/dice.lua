-- Random choices, from Lua's own generator, which a seed makes repeatable.
local dice = {}

function dice.chance(percent)
  return math.random(100) <= percent
end

function dice.pick(list)
  return list[math.random(#list)]
end

-- One value of a flat list of weights and values: {3, "often", 1, "seldom"}.
function dice.weighted(list)
  local total = 0
  for i = 1, #list, 2 do
    total = total + list[i]
  end
  local left = math.random(total)
  for i = 1, #list, 2 do
    left = left - list[i]
    if left <= 0 then
      return list[i + 1]
    end
  end
end

function dice.shuffled(list)
  local result = {}
  for i, item in ipairs(list) do
    table.insert(result, math.random(i), item)
  end
  return result
end

return dice
