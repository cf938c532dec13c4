-- Users' kinds of region. Their code sees the series and nothing that reaches outside whet.
local kinds, library = {}, { math = math, string = string, ipairs = ipairs, tonumber = tonumber }

local function add(name, holds)
  if type(name) ~= "string" or not name:find("^%a[%w_-]*$") or type(holds) ~= "function" then
    error("a kind needs a name of letters, digits, - and _, and a predicate", 2)
  end
  kinds[#kinds + 1] = { name = name, holds = holds }
end

local function compile(text, origin, globals)
  local chunk, problem = load(text, "=" .. origin, "t", globals)
  return chunk or error(problem, 0)
end

local function look_up(region, key)
  local value = library[key] or rawget(region, (tostring(key):gsub("%W", "_")))
  if value == nil then
    local names = {}
    for name in pairs(region) do
      names[#names + 1] = name
    end
    table.sort(names)
    error(("there is no series '%s'; there are %s"):format(key, table.concat(names, ", ")), 2)
  end
  return value
end

local api = {}

function api.define(definition)
  local name, expression = definition:match("^%s*(%a[%w_-]*)%s*=(.*)$")
  if not name then
    error(("--kind takes NAME=EXPRESSION, not '%s'"):format(definition), 0)
  end
  add(name, compile("local _ENV = ... return " .. expression, "--kind " .. name, {}))
end

function api.load(text, path)
  local before = #kinds
  local globals = setmetatable({ kind = add }, { __index = library })
  compile(text:gsub("^\239\187\191", ""), path, globals)()
  if #kinds == before then
    error(path .. " never calls kind(NAME, FUNCTION)", 0)
  end
end

function api.match(values)
  local region = {}
  for name, value in pairs(values) do
    region[name:gsub("%W", "_")] = value
  end
  setmetatable(region, { __index = look_up })
  for _, kind in ipairs(kinds) do
    if kind.holds(region) then
      return kind.name
    end
  end
  return values.kind
end

return api
