-- Selecting nests, and attempts that roll back.
local core, import = ...
local check, code = import("check"), import("code")
local handles, parameters = import("handle"), import("parameters")

local api = {}
local names = {}

local function with_selector(fields)
  for name, type in next, code.SELECTOR do
    fields[name] = type
  end
  fields.name, fields.file, fields.routine = "string", "string", "string"
  return fields
end

local ONE = with_selector({
  last_line = "integer",
  fingerprint = "string",
  share = "number",
  by_runs = "boolean",
})
local EACH = with_selector({ least_share = "number" })

local function unique_name(wish)
  local name, number = wish, 1
  while names[name] do
    number = number + 1
    name = ("%s-%d"):format(wish, number)
  end
  return name
end

local function leave_nest()
  parameters.nest = nil
end

local function run_nest(id, name, wanted, shift, body)
  if names[name] then
    check.fail("two nests are called '%s'", name)
  end
  names[name] = true
  local share = not wanted.by_runs and core.describe(id).share or wanted.share
  local index, is_named = core.add_nest(id, name, share, wanted.by_runs)
  local is_enabled = parameters.is_enabled(name)
  if is_named or (is_named == nil and is_enabled) then
    parameters.nest = { name = name, index = index }
    local _ <close> = setmetatable({}, { __close = leave_nest })
    body(handles.new(id, shift, wanted.share))
  end
end

local function check_call(wanted, fields, body, what)
  check.fields(wanted, fields, what)
  check.type(body, "function", "the second argument of " .. what)
  if parameters.nest then
    check.fail("a nest cannot be selected inside another; use nest:find")
  end
end

-- Handles for the outermost selected statements; nil if there is no file to look in.
local function find_all(wanted)
  local routines, found = core.routines(wanted.file, wanted.routine), {}
  for _, routine in ipairs(routines or {}) do
    for _, route in ipairs(code.routes(core.code(routine), wanted, true)) do
      found[#found + 1] = core.mark(routine, route)
    end
  end
  return routines and found
end

local function picks_statements(wanted)
  for name in next, code.SELECTOR do
    if wanted[name] then
      return true
    end
  end
  return false
end

local function find_one(wanted)
  local found = find_all(wanted)
  if found and #found == 0 then
    check.fail("no code matches this selector")
  elseif found and #found > 1 then
    local first, second = core.describe(found[1]), core.describe(found[2])
    local format = "%d places match this selector, such as %s:%d and %s:%d; "
      .. "narrow it, or use whet.nests"
    check.fail(format, #found, first.file, first.line, second.file, second.line)
  end
  return found and found[1]
end

-- A routine's statements from its first loop to its last, or else its whole body.
local function find_in_routine(wanted)
  if not wanted.routine then
    check.fail("whet.nest needs a routine, a line, a label, an annotation or a pattern")
  end
  local routine = (core.routines(wanted.file, wanted.routine) or {})[1]
  local run = { routine = wanted.routine, file = routine and core.describe(routine).file }
  for _, item in ipairs(routine and core.code(routine).children or {}) do
    if item.depth > 0 then
      run.line, run.last_line = run.line or item.line, item.last_line
    end
  end
  return run.line and core.select(run) or routine
end

function api.nest(wanted, body)
  check_call(wanted, ONE, body, "whet.nest")
  local id, line
  if wanted.line and (wanted.last_line or wanted.fingerprint) then
    id, line = core.select(wanted)
  else
    id = (picks_statements(wanted) and find_one or find_in_routine)(wanted)
  end
  if id then
    local name = wanted.name or unique_name(core.describe(id).routine)
    run_nest(id, name, wanted, line and line - wanted.line or 0, body)
  end
end

function api.nests(wanted, body)
  check_call(wanted, EACH, body, "whet.nests")
  local found = find_all(wanted)
  if found and #found == 0 then
    core.say("no code matches this selector", true)
  end
  for _, id in ipairs(found or {}) do
    local facts = core.describe(id)
    if wanted.least_share and not facts.share then
      check.fail("least_share needs a profile; pass --profile")
    elseif not wanted.least_share or facts.share >= wanted.least_share then
      run_nest(id, unique_name(wanted.name or facts.routine), wanted, 0, body)
    end
  end
end

function api.try(attempt, ...)
  if not parameters.nest then
    check.fail("whet.try and whet.first belong inside a nest")
  end
  local snapshot = core.snapshot()
  local is_done, problem = xpcall(check.type(attempt, "function", "an attempt"), check.located, ...)
  if is_done then
    return true
  elseif not check.is_refusal(problem) then
    error(problem, 0)
  end
  core.restore(snapshot)
  return false, problem
end

function api.first(...)
  local problem
  for i, attempt in ipairs({ ... }) do
    local is_done
    is_done, problem = api.try(attempt)
    if is_done then
      return i
    end
  end
  error(problem or "whet.first needs at least one function", 0)
end

return { api = api }
