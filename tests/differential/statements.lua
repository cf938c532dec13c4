-- Random statements and loops. A statement is a table with a kind; `body` and `otherwise` are lists
-- of statements, and `target`, `value` and `condition` are expressions.
local dice = require("dice")
local phrases = require("phrases")
local values = require("values")

local word, op, plus, SIZE = values.word, values.op, values.plus, values.SIZE
local statements = {}

local function assign(target, value, compound)
  return { kind = "assign", target = target, value = value, compound = compound }
end
statements.assign = assign

local function branch(condition, body, otherwise)
  return { kind = "if", condition = condition, body = body, otherwise = otherwise }
end

function statements.append(list, more)
  return table.move(more, 1, #more, #list + 1, list)
end
local append = statements.append

-- A scope inside another one, and inside a loop if a range is given.
function statements.inner_scope(scope, range)
  local inner = { kernel = scope.kernel, index = scope.index, can_jump = scope.can_jump }
  inner.counters, inner.temporaries = append({}, scope.counters), append({}, scope.temporaries)
  if range then
    table.insert(inner.counters, range)
    inner.can_jump = not range.form
  end
  return inner
end

local function odd_bounds(scope, range)
  local outer = scope.counters[#scope.counters]
  local kind = math.random(outer and 8 or 4)
  range.is_within_n = false
  if kind == 1 then
    range.most = math.random(range.least, 9)
    range.last = { tostring(range.most), 0 }
  elseif kind == 2 then
    range.last = { dice.pick({ "min(n, m)", "max(n, m)", "(n + m) / 2", "n / 2", "limit" }), -1 }
    range.most = math.max(range.most, SIZE - 1)
  elseif kind == 3 then
    range.first, range.least = "p", 0
  elseif kind == 4 then
    range.step = math.random(2, 3)
  elseif kind <= 6 then
    local offset = math.random(-1, 0)
    range.last, range.most = { outer.name, offset }, math.max(range.least, outer.most + offset)
  else
    local offset = math.random(0, 1)
    range.first, range.least = plus(outer.name, offset), outer.least + offset
    range.most = math.max(range.most, range.least)
  end
end

-- The values of the next counter: from `first` to last[1] + last[2], which is never less than -2.
function statements.range(scope)
  local kernel = scope.kernel
  local least = kernel.base + dice.weighted({ 5, 0, 3, 1, 1, 2 })
  local size, offset = dice.pick({ "n", "n", "m" }), kernel.base - dice.weighted({ 3, 1, 1, 2 })
  local range = {
    name = ({ "i", "j", "k", "l", "h" })[#scope.counters + 1],
    first = tostring(least),
    last = { size, offset },
    step = 1,
    least = least,
    most = SIZE + offset,
    is_within_n = size == "n",
    is_downward = dice.chance(10),
    spelling = math.random(100),
  }
  if dice.chance(15 + kernel.oddness) then
    odd_bounds(scope, range)
  end
  if kernel.is_wild and dice.chance(kernel.idiom == "jump" and 50 or 12) then
    range.form, range.is_downward = dice.pick({ "while", "goto" }), false
  end
  return range
end

-- fill(scope) gives the body.
function statements.loop(scope, fill, range)
  range = range or statements.range(scope)
  local kernel = scope.kernel
  kernel.labels = kernel.labels + 10
  local loop = { kind = "loop", range = range, label = kernel.labels }
  loop.body = fill(statements.inner_scope(scope, range))
  return loop
end

-- A scalar that the statements after it in this scope may read.
function statements.temporary(scope, value)
  local name = "r" .. math.random(3)
  local statement = assign(word(name), value)
  local is_visible = table.concat(scope.temporaries, " "):find(name)
  statement.declares = #scope.counters > 0 and not is_visible and scope.kernel.declares_inside
  table.insert(scope.temporaries, name)
  return statement, word(name)
end

local function store(scope)
  local target = values.element(scope, dice.pick(scope.kernel.targets))
  local compound = dice.chance(30) and dice.pick({ "+", "+", "-", "*" })
  return { assign(target, values.real(scope), compound) }
end

local function store_integer(scope)
  return { assign(values.integer_element(scope), values.integer(scope)) }
end

local function through_temporary(scope)
  return append({ (statements.temporary(scope, values.real(scope))) }, store(scope))
end

local function carried_scalar(scope)
  local name = dice.pick({ "s", "t", "f" })
  local use = store(scope)[1]
  use.value = op("+", use.value, word(name))
  return dice.shuffled({ use, assign(word(name), values.real(scope)) })
end

local function reduction(scope)
  if dice.chance(40) then
    return { assign(word("k0"), values.integer_element(scope), dice.pick({ "+", "-" })) }
  end
  return { assign(word(dice.pick({ "s", "t", "f" })), values.real(scope, 1), "+") }
end

local function extreme(scope)
  local is_real = dice.chance(50)
  local best = word(is_real and "t" or "k0")
  local value = is_real and values.real_element(scope) or values.integer_element(scope)
  local better = op(dice.pick({ "<", ">", ">=" }), value, best)
  if dice.chance(30) then
    return { assign(best, values.node("choice", nil, better, value, best)) }
  end
  return { branch(better, { assign(best, value) }) }
end

local function conditional(scope)
  local function arm()
    local inner = statements.inner_scope(scope)
    inner.branches = (scope.branches or 0) + 1
    return inner.branches < 3 and statements.simple(inner) or store(inner)
  end
  return { branch(values.condition(scope), arm(), dice.chance(35) and arm() or nil) }
end

local function jump(scope)
  local kind = scope.can_jump and dice.pick({ "break", "continue", "continue" }) or "return"
  return { branch(values.condition(scope), { { kind = kind } }) }
end

local function guarded_division(scope)
  local quotient = op("/", word("m"), word("p"))
  local value = op("%", op("+", values.integer_element(scope), quotient), word(1009))
  return { branch(op("!=", word("p"), word(0)), { assign(values.integer_element(scope), value) }) }
end

local function shrink_limit()
  return { branch(op(">", word("limit"), word(2)), { assign(word("limit"), word(1), "-") }) }
end

local function call(scope)
  return { { kind = "call", target = values.element(scope, dice.pick({ "x", "y" })) } }
end

local function section(scope)
  local function part()
    local first = scope.kernel.base + math.random(0, 2)
    return values.at(dice.pick({ "x", "y", "z" }), { first .. ":" .. plus("n", first - 1) })
  end
  return { assign(part(), op("+", op("*", part(), values.constant()), values.real(scope, 0))) }
end

-- The place of an extreme, or of the last match.
local function search(scope)
  local value, counter = values.real_element(scope), scope.counters[#scope.counters]
  local body = { assign(word("k0"), word(counter and counter.name or "n")) }
  if dice.chance(35) then
    return { branch(op("<", value, values.constant()), body) }
  end
  table.insert(body, math.random(2), assign(word("t"), value))
  return { branch(op(dice.pick({ "<", ">", ">=" }), value, word("t")), body) }
end

local function recurrence(scope)
  local counter = scope.counters[#scope.counters]
  if not counter then
    return store(scope)
  end
  local array, offset = dice.pick({ "x", "y", "z" }), dice.pick({ -1, -1, -1, 1, -2 })
  local function cell(shift)
    return values.at(array, { values.fit(scope, array, counter, shift + 2) })
  end
  local damped = op("*", cell(offset), values.constant())
  return { assign(cell(0), op("+", damped, values.real(scope, 1))) }
end

-- One scalar, of any width, for two unrelated values.
local function reused_scalar(scope)
  local name, list = dice.pick({ "s", "f", "narrow" }), {}
  for _ = 1, 2 do
    local use = store(scope)[1]
    use.value = op("+", use.value, word(name))
    local value = name == "narrow" and values.integer(scope) or values.real(scope)
    append(list, { assign(word(name), value), use })
  end
  return list
end

local function blended(scope)
  local statement = store(scope)[1]
  local callee = dice.pick({ "blend", "damp", "damp" })
  statement.value = values.node("call", callee, statement.value, values.real(scope, 1))
  return dice.chance(70) and { statement } or call(scope)
end

local function common_part(scope)
  local part, list = op("*", values.real_element(scope), values.real(scope, 1)), {}
  for i = 1, 2 do
    list[i] = store(scope)[1]
    list[i].value = op("+", part, list[i].value)
  end
  return list
end

-- Two statements that read each other's neighbours.
local function crossing(scope)
  local function cell(array, shift)
    return values.at(array, { values.fit(scope, array, scope.counters[1], 2 + shift) })
  end
  local function update(to, from)
    local near = op("*", cell(from, math.random(-1, 1)), values.constant())
    return assign(cell(to, 0), op("+", near, dice.pick({ cell("z", 0), cell(from, 1) })))
  end
  return #scope.counters > 0 and { update("x", "y"), update("y", "x") } or store(scope)
end

local function masked(scope)
  local test = op("<", values.real_element(scope), values.constant())
  return { branch(test, store(scope), dice.chance(30) and store(scope) or nil) }
end

-- A branch on a scalar that only one of its sides changes.
local function latched(scope)
  local test = op(dice.pick({ "<", ">", "!=" }), word("k0"), word(math.random(0, 6)))
  local step = assign(word("k0"), word(math.random(2)), dice.pick({ "+", "-" }))
  local sides = dice.shuffled({ append(store(scope), { step }), store(scope) })
  return { branch(test, sides[1], sides[2]) }
end

local function periodic(scope)
  local counter = scope.counters[#scope.counters]
  local place = word(counter and counter.name or "n")
  place = dice.chance(50) and op("+", place, word(dice.pick({ "m", "p", "1" }))) or place
  place = dice.chance(30) and op("-", place, word(math.random(5))) or place
  local test = op("==", op("%", place, word(math.random(2, 4))), word(math.random(0, 1)))
  return { branch(test, store(scope), dice.chance(50) and store(scope) or nil) }
end

-- An index array, and a stride that is a variable.
local function scattered(scope)
  local counter = scope.counters[#scope.counters]
  local cell = { kind = "gather", text = dice.pick({ "x", "y" }), values.element(scope, "u") }
  if counter and dice.chance(50) then
    cell = values.at(cell.text, { plus(counter.name .. " * stride", scope.kernel.base) })
  end
  local sides = dice.shuffled({ cell, values.real_element(scope) })
  return { assign(sides[1], op("*", sides[2], values.constant()), "+") }
end

-- A division that only a test of the counter makes safe.
local function risky(scope)
  local counter, quotient = scope.counters[#scope.counters], op("/", word("m"), word("p"))
  local body = store(scope)
  if dice.chance(50) then
    body = { branch(op(">", quotient, word(3)), body) }
  else
    body[1].value = op("+", body[1].value, quotient)
  end
  return { branch(op("<", word(counter and counter.name or 0), word("p")), body) }
end

-- A subscript that wraps around or is clamped at the ends of the range.
local function bordered(scope)
  local counter = scope.counters[#scope.counters]
  local size = dice.pick({ "n", "n", "m" })
  local place = word(counter and counter.name or "p")
  place = op(dice.pick({ "+", "-" }), place, word(math.random(0, 2)))
  place = dice.chance(30) and op("+", place, word(dice.pick({ "p", size }))) or place
  local low, high = word(scope.kernel.base), word(plus(size, scope.kernel.base - 1))
  local list = store(scope)
  if dice.chance(50) then
    local period = dice.chance(50) and word(size) or op("+", word(size), word(1))
    list[1].value = op("+", list[1].value, op("%", place, period))
    return { branch(op("!=", period, word(0)), list) }
  end
  local test = op(dice.pick({ "<", "<=", ">", ">=", "==", "!=" }), place, dice.pick({ low, high }))
  return { branch(test, list, dice.chance(50) and store(scope) or nil) }
end

-- A costly value that outer loops leave as it is, unless they write what it reads.
local function costly(scope)
  local counter = scope.counters[#scope.counters]
  local value = op("*", word(counter and counter.name or "n"), values.constant())
  if dice.chance(50) then
    value = op("+", value, dice.pick({ word("t"), values.element(scope, "z") }))
  end
  value = op("/", op("/", value, word("gain")), word("gain"))
  local first, name = statements.temporary(scope, value)
  local use = store(scope)[1]
  use.value = op("+", use.value, dice.chance(50) and values.node("call", "root", name) or name)
  return { first, use }
end

local function truncated(scope)
  local list, real = store(scope), op("*", values.integer(scope), values.constant())
  list[1].value = op("*", list[1].value, values.node("call", "whole", real))
  return list
end

local idioms = {
  truncated = truncated,
  bordered = bordered,
  costly = costly,
  divided = guarded_division,
  risky = risky,
  scattered = scattered,
  latched = latched,
  periodic = periodic,
  crossing = crossing,
  masked = masked,
  search = search,
  recurrence = recurrence,
  reused = reused_scalar,
  blended = blended,
  common = common_part,
  conditional = conditional,
  temporary = through_temporary,
  jump = jump,
}

statements.idioms = {}
for name in pairs(idioms) do
  table.insert(statements.idioms, name)
end
table.sort(statements.idioms)

local tame = {
  50, store, 8, store_integer, 14, through_temporary, 5, carried_scalar, 5, reduction, 3, extreme,
  12, conditional, 2, search, 3, recurrence, 2, reused_scalar, 2, common_part, 3, risky,
}
local wild = { 6, jump, 3, guarded_division, 2, shrink_limit, 3, call }

-- A few statements that hold no loop.
function statements.simple(scope)
  local kernel = scope.kernel
  if kernel.phrase and #scope.counters > 0 and dice.chance(70) then
    local phrase = phrases.statement(scope, kernel.phrase)
    kernel.phrase = dice.chance(25) and kernel.phrase or nil
    return dice.chance(50) and { phrase } or append({ phrase }, statements.simple(scope))
  elseif idioms[kernel.idiom] and dice.chance(75) then
    return idioms[kernel.idiom](scope)
  elseif kernel.is_wild and dice.chance(20) then
    return (kernel.is_fortran and dice.chance(30) and section or dice.weighted(wild))(scope)
  end
  return dice.weighted(tame)(scope)
end

function statements.several(scope, most)
  local list = {}
  for _ = 1, math.random(most) do
    append(list, statements.simple(scope))
  end
  return list
end

-- Calls visit(statement, its list, its index) for each statement, at any depth.
function statements.walk(list, visit)
  for index, statement in ipairs(list) do
    visit(statement, list, index)
    statements.walk(statement.body or {}, visit)
    statements.walk(statement.otherwise or {}, visit)
  end
end

local is_jump = { ["break"] = true, continue = true, ["return"] = true }

-- Puts two texts around one statement, at any depth, that no jump leaves.
function statements.surround(body, texts)
  local function has_jump(list)
    local has = false
    statements.walk(list, function(statement)
      has = has or is_jump[statement.kind]
    end)
    return has
  end
  local places = {}
  statements.walk(body, function(statement, list, index)
    local is_wanted = not has_jump({ statement }) and (list == body or dice.chance(25))
    places[#places + 1] = is_wanted and { list, index } or nil
  end)
  if #places > 0 then
    local list, index = table.unpack(dice.pick(places))
    list[index] = { kind = "around", before = texts[1], after = texts[2], body = { list[index] } }
  end
end

return statements
