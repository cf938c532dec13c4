-- Handles: code that a recipe has selected, and what it can do to it.
local core, import = ...
local check = import("check")

local handles, methods = {}, {}
local states = setmetatable({}, { __mode = "k" }) -- a handle's {id, shift}, out of the recipe's reach

local function state_of(handle)
  return states[handle] or check.fail("call a handle's methods with a colon, as in nest:apply(...)")
end

local Handle = { __index = check.strict(methods, "a handle") }

-- `shift` is how many lines the nest has moved since the recipe was written.
function handles.new(id, shift)
  local handle = setmetatable({}, Handle)
  states[handle] = { id = id, shift = shift }
  return handle
end

function methods:try(pass, arguments)
  local state, words = state_of(self), {}
  check.type(pass, "string", "a pass's name")
  for _, name in ipairs(check.keys(check.type(arguments or {}, "table", "a pass's arguments"))) do
    local value = arguments[name]
    if (name == "line" or name == "around") and type(value) == "number" then
      value = value + state.shift
    end
    table.insert(words, check.type(name, "string", "an argument's name"))
    table.insert(words, check.text(value, ("'%s' of %s"):format(name, pass)))
  end
  local fired, refusal = core.apply(state.id, pass, words)
  if fired > 0 then
    return true
  end
  refusal.pass = pass
  return false, check.refusal(refusal)
end

function methods:apply(pass, arguments)
  local fired, refusal = methods.try(self, pass, arguments)
  if not fired then
    error(refusal)
  end
  return self
end

return handles
