-- Open parameters: their values, defaults and constraints.
local core, import = ...
local check = import("check")

local MOST_VALUES, MOST_PERMUTED = 10000, 7
local SWITCH_WORDS = { on = "true", yes = "true", off = "false", no = "false" }
SWITCH_WORDS["1"], SWITCH_WORDS["0"] = "true", "false"

-- Rejects the settings, as a refusal does, but whet.try does not catch it.
local BadSetting = { is_refusal = true }

function BadSetting:__tostring()
  return self.message
end

local api = {}
local parameters = { api = api, nest = nil } -- nest: {name, index} of the one whose body is running
local defaults, declared = {}, {}

-- The text that the user or the tuner gives a parameter, by its full name or by its own alone.
local function setting_of(full_name, name)
  local general = name ~= full_name and core.setting(name) or nil
  return core.setting(full_name) or general
end

local function describe(kind, texts)
  if kind == "permutation" then
    return "an order of " .. texts[1]
  elseif #texts > 12 then
    return ("%s, %s, ... %s"):format(texts[1], texts[2], texts[#texts])
  end
  return "one of " .. table.concat(texts, ", ")
end

-- Returns this run's value among `values`, and tells the tuner of the parameter.
local function declare(kind, name, values, default)
  check.type(name, "string", "a parameter's name")
  local nest = parameters.nest
  local full_name = nest and nest.name .. "." .. name or name
  if name == "" or name:find("=", 1, true) or (nest and name == "enabled") then
    check.fail("a parameter cannot be called '%s'", name)
  end
  local texts, by_text = {}, {}
  for _, value in ipairs(values) do
    local text = check.text(value, ("a value of '%s'"):format(name))
    if by_text[text] == nil then
      texts[#texts + 1], by_text[text] = text, value
    end
  end
  local function known(text)
    text = kind == "switch" and SWITCH_WORDS[text] or text
    return by_text[text] ~= nil and text
  end
  local own = default == nil and texts[1] or check.text(default, "a default")
  local wanted = defaults[full_name] or own
  local fallback = known(wanted)
  if not fallback then
    check.fail("the default of '%s' must be %s, not '%s'", full_name, describe(kind, texts), wanted)
  end
  local given = declared[full_name] or setting_of(full_name, name) or fallback
  if not declared[full_name] then
    declared[full_name] = known(given) or fallback
    core.parameter(full_name, kind, nest and nest.index, texts, fallback, declared[full_name])
  end
  if not known(given) then
    local message = ("'%s' takes %s, not '%s'"):format(full_name, describe(kind, texts), given)
    error(setmetatable({ message = message }, BadSetting))
  end
  return by_text[known(given)]
end

local function range(name, least, most)
  least = check.type(least, "integer", ("the least value of '%s'"):format(name))
  most = check.type(most, "integer", ("the greatest value of '%s'"):format(name))
  if least > most then
    check.fail("the range of '%s' is empty: %d is more than %d", name, least, most)
  end
  return least, most
end

function api.integer(name, least, most, default, step)
  least, most = range(name, least, most)
  step = check.type(step or 1, "integer", ("the step of '%s'"):format(name))
  if step < 1 or (most + 0.0 - least) / step >= MOST_VALUES then
    check.fail("'%s' needs a step above 0 that leaves at most %d values", name, MOST_VALUES)
  end
  local values = {}
  for value = least, most, step do
    values[#values + 1] = value
  end
  default = default and check.type(default, "integer", ("the default of '%s'"):format(name))
  if default and default > least and default <= most and (default - least) % step ~= 0 then
    table.insert(values, (default - least) // step + 2, default)
  end
  return declare("integer", name, values, default)
end

function api.power_of_two(name, least, most, default)
  least, most = range(name, least, most)
  local values = {}
  for exponent = 0, 62 do
    if least <= 1 << exponent and 1 << exponent <= most then
      values[#values + 1] = 1 << exponent
    end
  end
  if #values == 0 then
    check.fail("the range of '%s' holds no power of two", name)
  end
  return declare("power_of_two", name, values, default)
end

function api.choice(name, values, default)
  check.type(values, "table", ("the values of '%s'"):format(name))
  if #values == 0 or #values > MOST_VALUES then
    check.fail("'%s' needs from 1 to %d values", name, MOST_VALUES)
  end
  return declare("choice", name, values, default)
end

function api.switch(name, default)
  return declare("switch", name, { false, true }, default)
end

local function add_orders(orders, chosen, rest)
  if #rest == 0 then
    orders[#orders + 1] = table.move(chosen, 1, #chosen, 1, {})
  end
  for i = 1, #rest do
    table.insert(chosen, table.remove(rest, i))
    add_orders(orders, chosen, rest)
    table.insert(rest, i, table.remove(chosen))
  end
  return orders
end

-- `items` is a list, or a count that stands for 1, 2, ... count.
function api.permutation(name, items, default)
  local count = type(items) == "table" and #items or check.type(items, "integer", "a count")
  if count < 1 or count > MOST_PERMUTED then
    check.fail("'%s' can order from 1 to %d items, not %d", name, MOST_PERMUTED, count)
  end
  local own = {}
  for i = 1, count do
    own[i] = type(items) == "table" and items[i] or i
  end
  return declare("permutation", name, add_orders({}, {}, own), default)
end

function api.require(condition, message)
  if not condition then
    message = tostring(message or "a constraint does not hold")
    error(check.refusal({ code = "constraint", message = message }))
  end
end

function api.defaults(values)
  for _, name in ipairs(check.keys(check.type(values, "table", "the argument of whet.defaults"))) do
    if declared[name] then
      check.fail("the default of '%s' comes after its use; move whet.defaults to the top", name)
    end
    defaults[name] = check.text(values[name], ("the default of '%s'"):format(name))
  end
end

-- Forgets every parameter, and enters a nest.
function parameters.start_again(nest)
  declared, parameters.nest = {}, nest
end

-- Whether a nest is to be rewritten: NEST.enabled, which is no parameter to tune.
function parameters.is_enabled(nest_name)
  local name = nest_name .. ".enabled"
  local text = setting_of(name, "enabled") or defaults[name] or "true"
  text = SWITCH_WORDS[text] or text
  if text ~= "true" and text ~= "false" then
    check.fail("'%s' takes true or false, not '%s'", name, text)
  end
  declared[name] = text
  return text == "true"
end

return parameters
