-- Handles: code that a recipe has selected, and what it can do to it.
local core, import = ...
local check, code = import("check"), import("code")

local handles, methods = {}, {}
local states = setmetatable({}, { __mode = "k" }) -- out of the recipe's reach

local function state_of(handle)
  return states[handle] or check.fail("call a handle's methods with a colon: nest:apply(...)")
end

local Handle = { __index = check.strict(methods, "a handle") }

-- `shift` is how many lines the nest has moved since the recipe was written.
function handles.new(id, shift, share)
  local handle = setmetatable({}, Handle)
  states[handle] = { id = id, shift = shift, share = share }
  return handle
end

-- A copy of arguments or of a selector, with the recipe's lines made the file's.
local function shifted(state, fields)
  local copy = {}
  for name, value in next, fields do
    local is_line = (name == "line" or name == "around") and type(value) == "number"
    copy[name] = is_line and value + state.shift or value
  end
  return copy
end

function methods:try(pass, arguments)
  local state, words = state_of(self), {}
  check.type(pass, "string", "a pass's name")
  arguments = shifted(state, check.type(arguments or {}, "table", "a pass's arguments"))
  for _, name in ipairs(check.keys(arguments)) do
    table.insert(words, check.type(name, "string", "an argument's name"))
    table.insert(words, check.text(arguments[name], ("'%s' of %s"):format(name, pass)))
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

function methods:find_all(selector)
  local state, found = state_of(self), {}
  selector = shifted(state, check.fields(selector or {}, code.SELECTOR, "a selector"))
  for i, route in ipairs(code.routes(core.code(state.id), selector)) do
    found[i] = handles.new(core.mark(state.id, route), state.shift)
  end
  return found
end

function methods:find(selector)
  local state = state_of(self)
  selector = shifted(state, check.fields(selector or {}, code.SELECTOR, "a selector"))
  local route = code.routes(core.code(state.id), selector, true)[1]
  return route and handles.new(core.mark(state.id, route), state.shift)
end

function methods:loop(name)
  local selector = { loop = check.type(name, "string", "a counter's name") }
  local message = ("this code has no loop over '%s'"):format(name)
  return methods.find(self, selector)
    or error(check.refusal({ code = "no-target", message = message }))
end

function methods:assume(fact)
  core.assume(state_of(self).id, check.type(fact, "string", "a fact"))
  return self
end

function methods:code()
  return core.code(state_of(self).id)
end

function methods:describe()
  local state = state_of(self)
  local facts = core.describe(state.id)
  facts.line, facts.last_line = facts.line - state.shift, facts.last_line - state.shift
  facts.share = facts.share or state.share
  return facts
end

function methods:dependences()
  return code.answer(core.dependences(state_of(self).id))
end

function methods:is_parallel()
  return code.answer(core.is_parallel(state_of(self).id))
end

return handles
