-- Passes written in Lua.
local core, import = ...
local check = import("check")

local api = {}

local FIELDS = {
  name = "string",
  summary = "string",
  reach = "string",
  parameters = "table",
  header = "string",
  pattern = "string",
  template = "string",
  rewrite = "function",
}
local PARAMETER_FIELDS =
  { default = "any", least = "integer", most = "integer", choices = "table", help = "string" }
local REACHES = { "outermost", "innermost", "loops", "runs", "nest", "statements", "whole" }
local KINDS = { number = "integer", boolean = "switch" }
local WIDEST = (1 << 31) - 1

local function describe_parameter(name, given)
  local fields = type(given) == "table" and given or { default = given }
  check.fields(fields, PARAMETER_FIELDS, ("the parameter '%s'"):format(name))
  return {
    name = check.type(name, "string", "a parameter's name"),
    kind = fields.choices and "choice" or KINDS[type(fields.default or fields.least)]
      or fields.default == false and "switch" or "text",
    default = fields.default ~= nil and check.text(fields.default, "a default") or nil,
    least = fields.least or -WIDEST,
    most = fields.most or WIDEST,
    choices = fields.choices and table.concat(fields.choices, "|"),
    help = fields.help,
  }
end

local function check_reach(reach)
  for _, known in ipairs(REACHES) do
    if reach == known then
      return reach
    end
  end
  check.fail("a pass cannot have the reach '%s'%s", reach, core.suggest(reach, REACHES))
end

-- The holes of the match, with the pass's arguments and the facts of the language beside them.
local function propose(spec, code, arguments, facts)
  local holes = not spec.pattern and {} or code:match(spec.pattern)
  if not holes then
    return false, "not-applicable", "does not match the pass's pattern"
  end
  for name, value in next, arguments do
    holes[name] = holes[name] or value
  end
  local replacement, summary
  if spec.rewrite then
    replacement, summary = spec.rewrite(code, holes, facts)
  else
    replacement = api.template(spec.template, holes)
  end
  if not replacement then
    return false, "not-applicable", "does not apply here"
  end
  if type(replacement) == "table" then
    replacement = core.make_block(false, replacement)
  end
  return replacement, tostring(summary or "applied " .. spec.name)
end

function api.pass(spec)
  check.fields(spec, FIELDS, "whet.pass")
  if not (spec.name or ""):find("^%l[%l%d-]*$") then
    check.fail("a pass needs a name of small letters, digits and dashes")
  elseif spec.header and not spec.header:find("^[%w_][%w_/-]*%.?%w*$") then
    check.fail("'%s' is not a header's name, such as 'math.h'", spec.header)
  elseif not spec.rewrite == not spec.template then
    check.fail("the pass '%s' needs either a template or a rewrite function", spec.name)
  end
  import("syntax")(spec.pattern or "0")
  import("syntax")(spec.template or "0")
  local parameters = {}
  for i, name in ipairs(check.keys(spec.parameters or {})) do
    parameters[i] = describe_parameter(name, spec.parameters[name])
  end
  local reach = check_reach(spec.reach or spec.pattern and "statements" or "outermost")
  local defined_at = core.line()
  local function call(...)
    -- A template, or a tail call, leaves no line of the pass's own on the stack.
    local called_at = core.line()
    local function locate(problem)
      return check.located(problem, core.line() == called_at and defined_at or nil)
    end
    local is_done, replacement, summary, message = xpcall(propose, locate, spec, ...)
    if is_done then
      return replacement, summary, message
    elseif check.is_refusal(replacement) then
      return false, replacement.code, replacement.message
    end
    error(replacement, 0)
  end
  local summary = spec.summary or "a recipe's own pass"
  core.define(spec.name, summary, reach, parameters, call, spec.header)
end

function api.template(text, holes)
  return import("template")(text, holes)
end

function api.guard(text, holes)
  core.guard(api.template(text, holes))
end

function api.refuse(code, message)
  if check.is_refusal(code) then
    error(code)
  elseif not check.type(code, "string", "a refusal's code"):find("^%l[%l%d-]*$") then
    check.fail("a refusal's code is small letters, digits and dashes; the message comes second")
  end
  error(check.refusal({ code = code, message = check.type(message, "string", "its message") }))
end

return { api = api }
