-- Mistakes and refusals. Neither carries a position: the caller adds the recipe's file and line.
local core = ...

local check = {}

function check.fail(format, ...)
  error(format:format(...), 0)
end

local Refusal = { is_refusal = true }

function Refusal:__tostring()
  if not self.pass then
    return self.message
  end
  local place = self.file and (" at %s:%d"):format(self.file, self.line) or ""
  return ("%s was refused%s: %s [%s]"):format(self.pass, place, self.message, self.code)
end

-- Makes a table with a code and a message into a refusal, which whet.try catches.
function check.refusal(fields)
  fields.raised_at = core.line()
  return setmetatable(fields, Refusal)
end

function check.is_refusal(value)
  return getmetatable(value) == Refusal
end

-- A message handler for errors that will be raised again: it keeps the line where they began.
function check.located(problem, line)
  line = line or core.line()
  if type(problem) ~= "string" or problem:find("^recipe:") or line == 0 then
    return problem
  end
  return ("recipe:%d: %s"):format(line, problem)
end

-- The keys of a table in a fixed order: numbers, then strings, then the rest.
function check.keys(map)
  local numbers, strings, rest = {}, {}, {}
  for key in next, map do
    local list = type(key) == "number" and numbers or type(key) == "string" and strings or rest
    table.insert(list, key)
  end
  table.sort(numbers)
  table.sort(strings)
  table.move(strings, 1, #strings, #numbers + 1, numbers)
  return table.move(rest, 1, #rest, #numbers + 1, numbers)
end

-- Returns the value if it has the type; "integer" takes any whole number.
function check.type(value, wanted, what)
  local integer = wanted == "integer" and type(value) == "number" and math.tointeger(value)
  if not integer and type(value) ~= wanted then
    local name = wanted == "integer" and "whole number" or wanted
    local given = value == nil and "nothing" or "a " .. type(value)
    check.fail("%s must be a %s, not %s", what, name, type(value) == "number" and value or given)
  end
  return integer or value
end

-- Checks a table against `types`, which has each key that it may have; "any" takes any value.
function check.fields(map, types, what)
  check.type(map, "table", what)
  for _, key in ipairs(check.keys(map)) do
    if not types[key] then
      local hint = core.suggest(tostring(key), check.keys(types))
      check.fail("%s has no field '%s'%s", what, key, hint)
    elseif types[key] ~= "any" then
      check.type(map[key], types[key], ("'%s' of %s"):format(key, what))
    end
  end
  return map
end

-- Makes reading a key that the table lacks a mistake.
function check.strict(map, what)
  return setmetatable(map, {
    __index = function(_, key)
      check.fail("%s has no '%s'%s", what, key, core.suggest(tostring(key), check.keys(map)))
    end,
  })
end

-- A number, a string, a boolean or a list of them, as --set and passes take it.
function check.text(value, what)
  if type(value) == "table" then
    local parts = {}
    for i, item in ipairs(value) do
      parts[i] = check.text(item, what)
    end
    return table.concat(parts, ":")
  elseif type(value) == "number" then
    return tostring(math.tointeger(value) or value)
  elseif type(value) ~= "string" and type(value) ~= "boolean" then
    check.fail("%s must be a number, a string, a boolean or a list, not a %s", what, type(value))
  end
  return tostring(value)
end

return check
