-- Selecting nests, and attempts that roll back.
local core, import = ...
local check, handles, parameters = import("check"), import("handle"), import("parameters")

local api = {}
local names = {}

local FIELDS = {
  name = "string", file = "string", routine = "string", line = "integer", last_line = "integer",
  fingerprint = "string", share = "number",
}

local function unique_name(wish)
  local name, number = wish, 1
  while names[name] do
    number = number + 1
    name = ("%s-%d"):format(wish, number)
  end
  return name
end

local function run_nest(id, name, share, shift, body)
  if parameters.nest then
    check.fail("a nest cannot be selected inside another; ask the outer one for a handle")
  elseif names[name] then
    check.fail("two nests are called '%s'", name)
  end
  names[name] = true
  local index, is_named = core.add_nest(id, name, share)
  local is_enabled = parameters.is_enabled(name)
  if is_named or (is_named == nil and is_enabled) then
    parameters.nest = { name = name, index = index }
    local _ <close> = setmetatable({}, { __close = function() parameters.nest = nil end })
    body(handles.new(id, shift))
  end
end

function api.nest(wanted, body)
  check.fields(wanted, FIELDS, "whet.nest")
  check.type(body, "function", "the second argument of whet.nest")
  local id, line
  if wanted.line then
    id, line = core.select(wanted)
  else
    id = (core.routines(wanted.file, wanted.routine) or {})[1]
  end
  if id then
    local name = wanted.name or unique_name(core.describe(id).routine)
    run_nest(id, name, wanted.share, line and line - wanted.line or 0, body)
  end
end

return { api = api }
