-- Random expressions that are defined for every input: no subscript leaves its array, no integer
-- overflows and nothing is divided by zero.
--
-- An expression is { kind, text, operands... }. A scope holds the kernel and the counters of the
-- loops around, each { name, least, most }. Subscripts are plain text, the same in both languages.
local dice = require("dice")

local values = {}

-- n and m are at most SIZE, and p is at most 3. The extents are compare.c's.
values.SIZE = 13
local SIDE, CUBE = 32, 18

values.arrays = {
  a = { rank = 2, extent = SIDE },
  b = { rank = 2, extent = SIDE },
  c = { rank = 2, extent = SIDE },
  w = { rank = 3, extent = CUBE },
  x = { rank = 1, extent = SIDE },
  y = { rank = 1, extent = SIDE },
  z = { rank = 1, extent = SIDE },
  work = { rank = 1, extent = SIDE },
  u = { rank = 1, extent = SIDE, is_integer = true },
  v = { rank = 1, extent = SIDE, is_integer = true },
}

function values.node(kind, text, ...)
  return { kind = kind, text = text, ... }
end
local node = values.node

function values.word(text)
  return node("word", tostring(text))
end
local word = values.word

function values.op(op, left, right)
  return node("op", op, left, right)
end
local op = values.op

function values.at(array, subscripts)
  return { kind = "element", text = array, subscripts = subscripts }
end

function values.plus(text, offset)
  if tonumber(text) then
    return tostring(tonumber(text) + offset)
  end
  local sign = offset < 0 and " - " or " + "
  return offset == 0 and text or text .. sign .. math.abs(offset)
end

-- The term plus the offset, or plus the nearest one that keeps it in the array. nil if none does.
function values.fit(scope, array, term, offset)
  local base = scope.kernel.base
  local least, most = base - term.least, base + values.arrays[array].extent - 1 - term.most
  return least <= most and values.plus(term.name, math.max(least, math.min(offset, most))) or nil
end

local function term(name, least, most)
  return { name = name, least = least, most = most }
end

local function odd_term(scope, counter)
  local other = dice.pick(scope.counters)
  local name, least, most = counter.name, counter.least, counter.most
  local terms = {
    term("2 * " .. name, 2 * least, 2 * most),
    term(name .. " + " .. other.name, least + other.least, most + other.most),
    term(name .. " - " .. other.name, least - other.most, most - other.least),
    term("n - " .. name, counter.is_within_n and 0 or -most, values.SIZE - least),
    term(name .. " + p", least, most + 3),
    term(name .. " + two", least + 2, most + 2),
    term(name .. " / 2", least // 2, most // 2 + 1),
    term("p", 0, 3),
    term("n", 0, values.SIZE),
    term("0", 0, 0),
  }
  return dice.pick(terms)
end

local function subscript(scope, array, counter)
  local kernel = scope.kernel
  local offset = dice.chance(kernel.shifts) and math.random(-2, 2) or 0
  if not counter then
    return values.fit(scope, array, term("0", 0, 0), math.random(0, 3))
  end
  if scope.index and dice.chance(40) then
    counter = scope.index
  end
  return dice.chance(kernel.oddness) and values.fit(scope, array, odd_term(scope, counter), offset)
    or values.fit(scope, array, counter, offset)
    or subscript(scope, array, nil)
end

-- Subscripts mostly follow the innermost counters in order, as people write them.
function values.element(scope, array)
  local rank, counters, subscripts = values.arrays[array].rank, scope.counters, {}
  if dice.chance(scope.kernel.disorder) then
    counters = dice.shuffled(counters)
  end
  for d = 1, rank do
    subscripts[d] = subscript(scope, array, counters[#counters - rank + d])
  end
  if rank == 1 and scope.kernel.is_wild and dice.chance(4) then
    local from = values.element(scope, "u")
    return { kind = "gather", text = array, from }
  end
  return values.at(array, subscripts)
end

function values.real_element(scope)
  return values.element(scope, dice.pick(scope.kernel.arrays))
end

function values.constant()
  return node("real", dice.pick({ "0.5", "0.3", "0.25", "0.7", "1.1", "0.125" }))
end

local function counter_or_size(scope)
  return word(#scope.counters > 0 and dice.pick(scope.counters).name or "n")
end

local function real_leaf(scope)
  local kind = dice.weighted({ 60, "element", 8, "constant", 6, "scalar", 4, "counter", 3, "gain" })
  if #scope.temporaries > 0 and dice.chance(40) then
    return word(dice.pick(scope.temporaries))
  elseif kind == "element" then
    return values.real_element(scope)
  elseif kind == "scalar" then
    return dice.pick({ word("s"), word("t"), word("f"), op("%", word("k0"), word(100)) })
  elseif kind == "counter" then
    return op("*", counter_or_size(scope), values.constant())
  elseif kind == "gain" then
    return op("*", word("gain"), op("+", word("gain"), word("p")))
  end
  return values.constant()
end

local real_forms = {
  40,
  function(inner)
    return op(dice.pick({ "+", "+", "-" }), inner(), inner())
  end,
  20,
  function(inner)
    return op("*", inner(), dice.chance(50) and values.constant() or inner())
  end,
  4,
  function(inner)
    return op("/", inner(), dice.pick({ values.constant(), word("gain") }))
  end,
  4,
  function(inner)
    return node("parentheses", nil, op("+", inner(), inner()))
  end,
  5,
  function(inner)
    return node("call", dice.pick({ "abs", "negate", "half", "root" }), inner())
  end,
  2,
  function(inner)
    return node("call", "blend", inner(), inner())
  end,
  2,
  function(inner, scope)
    return node("choice", nil, values.condition(scope), inner(), inner())
  end,
}

function values.real(scope, depth)
  depth = depth or math.random(1, 2)
  if depth == 0 then
    return real_leaf(scope)
  elseif scope.repeated and dice.chance(10) then
    return scope.repeated
  end
  local result = dice.weighted(real_forms)(function()
    return values.real(scope, math.random(0, depth - 1))
  end, scope)
  scope.repeated = result
  return result
end

function values.integer_element(scope)
  return values.element(scope, dice.pick({ "u", "v" }))
end

-- Smaller than 1009 in size.
function values.integer(scope)
  local function leaf()
    return dice.chance(60) and values.integer_element(scope)
      or dice.pick({ counter_or_size(scope), word("k0"), word("p"), word("two") })
  end
  local scaled = op(dice.pick({ "*", "*", "/" }), leaf(), word(math.random(2, 7)))
  return op("%", op(dice.pick({ "+", "-" }), scaled, leaf()), word(1009))
end

function values.condition(scope, is_plain)
  local relation = dice.pick({ "<", "<=", ">", ">=", "==", "!=" })
  local one, other = counter_or_size(scope), counter_or_size(scope)
  local kind = math.random(is_plain and 6 or 7)
  if kind == 1 then
    local sum = dice.chance(50) and op("+", one, other) or one
    local remainder = op("%", sum, word(math.random(2, 3)))
    return op(dice.pick({ "==", "!=" }), remainder, word(math.random(0, 1)))
  elseif kind == 2 then
    return op(relation, one, dice.pick({ other, word("m"), word("p"), word("n - 1"), word(4) }))
  elseif kind == 3 then
    return op(relation, op("-", one, word(2)), dice.pick({ other, word("p") }))
  elseif kind == 4 then
    return op(relation, word("p"), word(math.random(0, 2)))
  elseif kind <= 6 then
    return op(dice.pick({ "<", ">" }), values.real_element(scope), real_leaf(scope))
  end
  return op(dice.pick({ "&&", "||" }), values.condition(scope, true), values.condition(scope, true))
end

return values
