-- Building code from a template. A name that the template declares, or counts a loop with, becomes
-- a fresh variable; any other bare name is printed as it is.
local core, import = ...
local check, parse = import("check"), import("syntax")

local builders = {}

-- A scope is {holes, names}; `names` inherits from the scope around it.
local function build(tree, scope)
  return tree and builders[tree.kind](tree, scope)
end

local function build_all(trees, scope)
  local codes = {}
  for i, tree in ipairs(trees) do
    codes[i] = build(tree, scope)
  end
  return table.unpack(codes)
end

local function inner(scope)
  return { holes = scope.holes, names = setmetatable({}, { __index = scope.names }) }
end

local function filling(tree, scope)
  local value = scope.holes[tree.name]
  if value == nil then
    local hint = core.suggest(tree.name, check.keys(scope.holes))
    check.fail("nothing fills the hole $%s%s", tree.name, hint)
  end
  return value
end

local function word(text, is_routine)
  if text:find("^[%a_][%w_]*$") then
    return core.make_external(text, is_routine)
  end
  local tree = parse(text)
  if tree.kind ~= "real" and tree.kind ~= "text" then
    check.fail("a string fills a hole with a name or a literal, but '%s' is neither", text)
  end
  return build(tree)
end

function builders.hole(tree, scope)
  local value = filling(tree, scope)
  if type(value) == "string" then
    return word(value, false)
  elseif type(value) == "number" then
    return core.make_integer(check.type(value, "integer", "a number in the hole $" .. tree.name))
  elseif type(value) == "function" then
    return value(scope.names)
  end
  return type(value) == "table" and core.make_block(false, value) or value
end

function builders.name(tree, scope)
  return scope.names[tree.name] or core.make_external(tree.name, false)
end

function builders.integer(tree)
  return core.make_integer(check.type(tonumber(tree.word), "integer", tree.word))
end

function builders.real(tree)
  return core.make_literal(tree.word, true)
end

function builders.text(tree)
  return core.make_literal(tree.word, false)
end

local function build_operation(tree, scope)
  return core.make_operation(tree.op, build_all(tree.operands, scope))
end

builders.unary = build_operation
builders.binary = build_operation
builders.conditional = build_operation

-- A type's name, or code that has the type.
local function build_type(tree, scope)
  if type(tree) == "string" then
    return tree
  end
  local value = tree.kind == "hole" and filling(tree, scope)
  return type(value) == "string" and value or build(tree, scope)
end

function builders.convert(tree, scope)
  return core.make_convert(build_type(tree.type, scope), build(tree.operands[1], scope))
end

function builders.element(tree, scope)
  return core.make_element(build(tree.array, scope), build_all(tree.subscripts, scope))
end

function builders.call(tree, scope)
  local name = tree.routine.kind == "hole" and filling(tree.routine, scope) or tree.routine.name
  if (name == "min" or name == "max") and #tree.operands == 2 then
    return core.make_extreme(name == "max", build_all(tree.operands, scope))
  end
  local routine = type(name) == "string" and word(name, true) or name
  return core.make_call(routine, build_all(tree.operands, scope))
end

-- All at once, so that $code($i = $j, $j = $i) swaps them.
function builders.substitution(tree, scope)
  local code, standins = build(tree.code, scope), {}
  for i, change in ipairs(tree.changes) do
    local variable = build(change.variable, scope)
    standins[i] = core.make_variable("standin", variable)
    code = import("code").substitute(code, variable, standins[i])
  end
  for i, change in ipairs(tree.changes) do
    code = core.substitute(code, standins[i], build(change.value, scope))
  end
  return code
end

function builders.assign(tree, scope)
  return core.make_assign(build(tree.target, scope), build(tree.value, scope), tree.op)
end

local function without_braces(block)
  for _, item in ipairs(block.items) do
    if item.kind == "declare" or item.kind == "opaque" then
      return block
    end
  end
  return core.make_block(false, block.items)
end

function builders.evaluate(tree, scope)
  local code = build(tree.value, scope)
  if type(code) ~= "userdata" or not code.is_statement then
    return core.make_evaluate(code)
  end
  return code.kind == "block" and without_braces(code) or code
end

function builders.declare(tree, scope)
  local value = build(tree.value, scope)
  local like = tree.type ~= "var" and build_type(tree.type, scope) or value
  if not like then
    check.fail("'var %s' needs a value to take its type from", tree.target.name)
  end
  local variable = core.make_variable(tree.target.name, like, build_all(tree.extents, scope))
  scope.names[tree.target.name] = variable
  return core.make_declare(variable, value)
end

function builders.block(tree, scope)
  local declares = false
  for _, item in ipairs(tree.items) do
    declares = declares or item.kind == "declare"
  end
  return core.make_block(declares, { build_all(tree.items, inner(scope)) })
end

builders["if"] = function(tree, scope)
  local condition = build(tree.condition, scope)
  return core.make_if(condition, build(tree.body, scope), build(tree.otherwise, scope))
end

-- A new counter is wide enough for both bounds.
function builders.loop(tree, scope)
  local first, limit = build(tree.first, scope), build(tree.limit, scope)
  local own, name = inner(scope), tree.counter.name
  local is_new = tree.counter.kind == "name" and not scope.names[name]
  if is_new then
    own.names[name] = core.make_variable(name, core.make_operation("|", first, limit))
  end
  local counter, step = build(tree.counter, own), build(tree.step, scope)
  local body = build(tree.body, own)
  return core.make_loop(counter, first, tree.compare, limit, step, body, is_new, tree.is_simd)
end

return function(text, holes)
  local scope = { holes = check.type(holes or {}, "table", "a template's holes"), names = {} }
  return build(parse(text), scope)
end
