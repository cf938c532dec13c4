-- The globals that a recipe sees: nothing that reaches outside it or differs from run to run.
local core, import = ...
local check = import("check")

local sandbox = {}

local SAFE = "assert error ipairs next pcall rawequal rawget rawlen rawset "
  .. "select tonumber tostring type"
for name in SAFE:gmatch("%S+") do
  sandbox[name] = _G[name]
end

for _, name in ipairs({ "math", "string", "table", "utf8" }) do
  sandbox[name] = {}
  for key, value in pairs(_G[name]) do
    sandbox[name][key] = value
  end
end
math.randomseed(1)
sandbox.math.randomseed = function(seed)
  math.randomseed(seed or 1)
end

function sandbox.pairs(map)
  local keys, at = check.keys(check.type(map, "table", "the argument of pairs")), 0
  return function()
    repeat
      at = at + 1
    until keys[at] == nil or map[keys[at]] ~= nil
    return keys[at], rawget(map, keys[at])
  end
end

-- Lua runs finalizers without counting their instructions.
function sandbox.setmetatable(map, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
    check.fail("a recipe cannot have finalizers")
  end
  return setmetatable(map, metatable)
end

function sandbox.getmetatable(value)
  return type(value) == "table" and getmetatable(value) or nil
end

function sandbox.print(...)
  local words = table.pack(...)
  for i = 1, words.n do
    words[i] = tostring(words[i])
  end
  core.say(table.concat(words, " "))
end

local OUTSIDE = { io = io, os = os, require = require }
for _, name in ipairs({ "load", "loadfile", "dofile" }) do
  OUTSIDE[name] = _G[name]
end

return setmetatable(sandbox, {
  __index = function(_, name)
    if OUTSIDE[name] and not core.is_trusted then
      check.fail("a recipe has no '%s' unless you pass --trust-recipe", name)
    end
    return OUTSIDE[name]
  end,
})
