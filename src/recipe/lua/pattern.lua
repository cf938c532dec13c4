-- Matching code against a pattern. Each matcher calls `rest` with the holes bound so far and gives
-- its answer, so a later mismatch tries an earlier choice again.
local core, import = ...
local check, parse = import("check"), import("syntax")

local matchers = {}

local function match(tree, code, holes, rest)
  return code ~= nil and matchers[tree.kind](tree, code, holes, rest)
end

-- Matches trees[i], trees[i + 1], ... against as many pieces of code.
local function match_all(trees, codes, holes, rest, i)
  i = i or 1
  if i > #trees then
    return #codes == #trees and rest(holes)
  end
  return match(trees[i], codes[i], holes, function(bound)
    return match_all(trees, codes, bound, rest, i + 1)
  end)
end

local function bind(name, code, holes, rest)
  if name == "_" then
    return rest(holes)
  elseif holes[name] then
    return holes[name] == code and rest(holes)
  end
  local bound = { [name] = code }
  for key, value in next, holes do
    bound[key] = value
  end
  return rest(bound)
end

function matchers.hole(tree, code, holes, rest)
  return not code.is_statement and bind(tree.name, code, holes, rest)
end

function matchers.name(tree, code, holes, rest)
  return code.kind == "variable" and core.is_named(code, tree.name) and rest(holes)
end

function matchers.integer(tree, code, holes, rest)
  return code.value == tonumber(tree.word) and rest(holes)
end

local function real_value(text)
  return tonumber((text:gsub("_%w+$", ""):gsub("[fFlL]$", ""):gsub("[dD]", "e")))
end

function matchers.real(tree, code, holes, rest)
  return code.kind == "literal" and real_value(code.text) == real_value(tree.word) and rest(holes)
end

function matchers.text(tree, code, holes, rest)
  return code.kind == "literal" and code.text:sub(2, -2) == tree.word:sub(2, -2) and rest(holes)
end

-- Swapping the operands of + or * changes no result, so both orders match.
local function match_operation(tree, code, holes, rest)
  if code.kind ~= tree.kind or (code.op or "?") ~= (tree.op or "?") then
    return false
  end
  local operands = code.operands
  local commutes = tree.kind == "binary" and (tree.op == "+" or tree.op == "*")
  return match_all(tree.operands, operands, holes, rest)
    or commutes and match_all(tree.operands, { operands[2], operands[1] }, holes, rest)
end

matchers.unary = match_operation
matchers.binary = match_operation
matchers.conditional = match_operation
matchers.convert = match_operation

function matchers.call(tree, code, holes, rest)
  if code.kind ~= "call" or not code.name then
    return false
  end
  local function match_operands(bound)
    return match_all(tree.operands, code.operands, bound, rest)
  end
  if tree.routine.kind == "hole" then
    return bind(tree.routine.name, code.name, holes, match_operands)
  end
  return core.is_named(code, tree.routine.name) and match_operands(holes)
end

-- Where rows are pointers, a[i][j] is an element of an element.
function matchers.element(tree, code, holes, rest)
  local subscripts = {}
  while code.kind == "element" and #subscripts < #tree.subscripts do
    local own = table.move(code.subscripts, 1, #code.subscripts, 1, {})
    subscripts, code = table.move(subscripts, 1, #subscripts, #own + 1, own), code.array
  end
  return match(tree.array, code, holes, function(bound)
    return match_all(tree.subscripts, subscripts, bound, rest)
  end)
end

function matchers.substitution()
  check.fail("a substitution belongs in a template, not in a pattern")
end

function matchers.declare()
  check.fail("a pattern cannot hold a declaration; match it with a $hole;")
end

local function is_statement_hole(tree)
  return tree.kind == "evaluate" and tree.value.kind == "hole"
end

function matchers.evaluate(tree, code, holes, rest)
  if is_statement_hole(tree) then
    return code.is_statement and bind(tree.value.name, code, holes, rest)
  end
  return code.kind == "evaluate" and match(tree.value, code.value, holes, rest)
end

-- `x += y` also matches `x = x + y`.
function matchers.assign(tree, code, holes, rest)
  if code.kind ~= "assign" then
    return false
  elseif code.op == tree.op then
    return match_all({ tree.target, tree.value }, { code.target, code.value }, holes, rest)
  end
  local spelled = { kind = "binary", op = tree.op, operands = { tree.target, tree.value } }
  return not code.op
    and match_all({ tree.target, spelled }, { code.target, code.value }, holes, rest)
end

-- A hole at the end of a block takes all that is left, as a list.
local function match_items(trees, items, holes, rest)
  local last = trees[#trees]
  if #items <= #trees or not last or not is_statement_hole(last) then
    return match_all(trees, items, holes, rest)
  end
  local tail = table.move(items, #trees, #items, 1, {})
  return bind(last.value.name, tail, holes, function(bound)
    local heads = table.move(trees, 1, #trees - 1, 1, {})
    return match_all(heads, table.move(items, 1, #heads, 1, {}), bound, rest)
  end)
end

function matchers.block(tree, code, holes, rest)
  return code.is_statement and match_items(tree.items, code.items, holes, rest)
end

-- Braces around one statement do not count.
local function match_body(tree, code, holes, rest)
  if not tree or not code then
    return not tree and not code and rest(holes)
  end
  local trees = tree.kind == "block" and tree.items or { tree }
  if #trees == 1 and is_statement_hole(trees[1]) then
    return match(trees[1], code, holes, rest)
  end
  return match_items(trees, code.items, holes, rest)
end

function matchers.loop(tree, code, holes, rest)
  if tree.compare:find(">") then
    check.fail("a pattern matches loops that count up, with < or <=")
  end
  local limit = code.kind == "loop" and (tree.compare == "<" and code.stop or code.last)
  local header = { tree.counter, tree.first, tree.limit, tree.step }
  return limit
    and match_all(header, { code.counter, code.first, limit, code.step }, holes, function(bound)
      return match_body(tree.body, code.body, bound, rest)
    end)
end

matchers["if"] = function(tree, code, holes, rest)
  return code.kind == "if"
    and match(tree.condition, code.condition, holes, function(bound)
      return match_body(tree.body, code.body, bound, function(more)
        return match_body(tree.otherwise, code.otherwise, more, rest)
      end)
    end)
end

-- What each hole stands for, or nil if the code does not match.
return function(code, text)
  local tree = parse(text)
  if (tree.is_statement or false) ~= (code.is_statement or false) then
    return nil
  end
  return match(tree, code, {}, function(holes)
    return holes
  end) or nil
end
