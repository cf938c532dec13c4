-- Random lists of passes with random arguments, drawn from what whet says that it has.
-- A step is { name, argument, ... }.
local dice = require("dice")
local shell = require("shell")

local passes = {}

local listing = [[.passes[] | .name, (.parameters[] |
  " \(.name) \(.kind) \(.least // 0) \(.most // 0) \(.choices // [] | join(" "))")]]

-- Those that whet offers for compiled languages.
local function compiled(whet, folder, all)
  local names, kept = {}, {}
  for i, pass in ipairs(all) do
    names[i] = pass.name
  end
  shell.write(folder .. "/empty.f90", "end\n")
  local form = "%s apply empty.f90 --threads 2 --passes %s -o same.f90"
  local remarks = shell.must(folder, form, whet, table.concat(names, ","))
  for _, pass in ipairs(all) do
    local is_foreign = remarks:find(" " .. pass.name .. ": works only on MATLAB", 1, true)
    kept[#kept + 1] = not is_foreign and pass or nil
  end
  return kept
end

function passes.load(whet, folder)
  local all = {}
  local text = shell.must(".", "%s passes --json | jq -r %s", whet, shell.quote(listing))
  for line in text:gmatch("[^\n]+") do
    local name, kind, least, most, choices = line:match("^ (%S+) (%S+) (%S+) (%S+) (.*)")
    if name then
      local parameter = { name = name, kind = kind, least = tonumber(least), most = tonumber(most) }
      for choice in choices:gmatch("%S+") do
        table.insert(parameter, choice)
      end
      table.insert(all[#all], parameter)
    else
      table.insert(all, { name = line })
    end
  end
  return compiled(whet, folder, all)
end

-- Small, so that the kernels' small sizes reach both full tiles and remainders.
local function integer(parameter)
  local value = dice.pick({ -1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 8 })
  return ("%d"):format(math.max(parameter.least, math.min(value, parameter.most)))
end

local function argument(parameter)
  if parameter.name == "branch" or parameter.name == "nth" then
    return "1"
  elseif parameter.kind == "integer" then
    return integer(parameter)
  elseif parameter.kind == "integers" then
    return integer(parameter) .. (dice.chance(50) and ":" .. integer(parameter) or "")
  elseif parameter.kind == "switch" then
    return dice.pick({ "true", "false" })
  elseif parameter.kind == "choice" then
    return dice.pick(parameter)
  elseif parameter.name == "order" then
    return table.concat(dice.shuffled(dice.pick({ { "i", "j" }, { "i", "j", "k" } })), ":")
  elseif parameter.name == "pattern" then
    return dice.pick({ "t", "ft", "tff", "ttf", "fttf" })
  elseif parameter.name == "counter" then
    return dice.pick({ "i", "j", "k" })
  elseif parameter.name == "variable" then
    return dice.pick({ "a", "b", "c", "r1", "work" })
  end
end

local function step(pass)
  local result = { name = pass.name }
  for _, parameter in ipairs(pass) do
    local is_size = parameter.kind:find("integer") and parameter.least > 0
    local value = dice.chance(is_size and 75 or 40) and argument(parameter)
    result[#result + 1] = value and parameter.name .. "=" .. value or nil
  end
  return result
end

-- Over a body that was copied or cut into strips, isl can take as long as a hundred other cases.
local function makes_costly(name)
  return name:find("^unroll") or name:find("tile$") or name == "pipeline" or name == "strip-mine"
end

-- The wanted pass comes early in the list, while the kernel that was made for it is still intact,
-- and right after the pass that prepares for it, if one is given.
function passes.draw(all, wanted, most, preparing)
  local steps, length = {}, math.max(math.random(most), math.random(most))
  if most > 1 and (preparing or dice.chance(30)) then
    steps[1] = step(preparing or dice.pick(all))
  end
  table.insert(steps, step(wanted))
  while #steps < length and not (makes_costly(steps[#steps].name) and dice.chance(65)) do
    table.insert(steps, step(dice.pick(all)))
  end
  return steps
end

-- The steps as whet reads them, aimed at one routine if one is named.
function passes.text(steps, routine, separator)
  local texts = {}
  for i, one in ipairs(steps) do
    local arguments = table.concat(one, ",")
    if routine then
      arguments = "routine=" .. routine .. (#one > 0 and "," or "") .. arguments
    end
    texts[i] = one.name .. (arguments ~= "" and "(" .. arguments .. ")" or "")
  end
  return table.concat(texts, separator)
end

return passes
