-- The shapes of loop nests. Each takes a scope and returns a list of statements.
local dice = require("dice")
local phrases = require("phrases")
local statements = require("statements")
local values = require("values")

local word, op, at = values.word, values.op, values.at
local assign, append, loop = statements.assign, statements.append, statements.loop

local function body(scope)
  return statements.several(scope, dice.weighted({ 3, 1, 2, 2, 1, 4 }))
end

-- `depth` loops with nothing between them, around fill(scope).
local function perfect(scope, depth, fill)
  if depth == 0 then
    return fill(scope)
  end
  return {
    loop(scope, function(inner)
      return perfect(inner, depth - 1, fill)
    end),
  }
end

local function imperfect(scope, depth)
  return perfect(scope, 1, function(inner)
    if depth == 1 then
      return body(inner)
    end
    local list = dice.chance(50) and statements.simple(inner) or {}
    for _ = 1, dice.weighted({ 3, 1, 1, 2 }) do
      append(list, imperfect(inner, math.random(depth - 1)))
    end
    return append(list, dice.chance(40) and statements.simple(inner) or {})
  end)
end

-- Adjacent nests over the same ranges.
local function alike(scope, depth)
  local ranges, inner, list = {}, scope, {}
  for d = 1, depth do
    ranges[d] = statements.range(inner)
    inner = statements.inner_scope(inner, ranges[d])
  end
  local function nest(outer, d)
    return d > depth and body(outer) or {
      loop(outer, function(next)
        return nest(next, d + 1)
      end, ranges[d]),
    }
  end
  for _ = 1, math.random(2, 3) do
    append(list, nest(scope, 1))
  end
  return list
end

local function indexed(scope, array, ...)
  local subscripts = {}
  for d, counter in ipairs(dice.chance(25) and dice.shuffled({ ... }) or { ... }) do
    subscripts[d] = values.fit(scope, array, counter, 0)
  end
  return at(array, subscripts)
end

local function product_term(scope, i, j, k)
  local right = dice.pick({ "a", "b", "b" })
  local term = op("*", indexed(scope, "a", i, k), indexed(scope, right, k, j))
  return dice.chance(25) and op("*", word("gain"), term) or term
end

local shapes = {}

function shapes.single(scope)
  return perfect(scope, 1, function(inner)
    return statements.several(inner, 5)
  end)
end

function shapes.short(scope)
  return perfect(scope, 1, statements.simple)
end

function shapes.perfect(scope)
  return perfect(scope, dice.weighted({ 6, 2, 3, 3, 1, 4 }), body)
end

function shapes.imperfect(scope)
  return imperfect(scope, math.random(2, 3))
end

function shapes.adjacent(scope)
  return alike(scope, math.random(2))
end

function shapes.stencil(scope)
  scope.kernel.shifts = 70
  return perfect(scope, 1, function(inner)
    return alike(inner, math.random(2))
  end)
end

function shapes.contraction(scope)
  return perfect(scope, 3, function(inner)
    local i, j, k = table.unpack(dice.shuffled(inner.counters))
    local target = indexed(inner, dice.pick({ "c", "c", "c", "a" }), i, j)
    return { assign(target, product_term(inner, i, j, k), dice.pick({ "+", "+", "-" })) }
  end)
end

function shapes.accumulator(scope)
  return perfect(scope, 2, function(outer)
    local target = indexed(outer, "c", table.unpack(outer.counters))
    local start, sum = assign(target, values.constant(), "*"), target
    if dice.chance(65) then
      start, sum = statements.temporary(outer, dice.pick({ word(0), target }))
    end
    local list = append({ start }, perfect(outer, 1, function(inner)
      return { assign(sum, product_term(inner, table.unpack(inner.counters)), "+") }
    end))
    return append(list, sum ~= target and { assign(target, op("*", sum, word("gain"))) } or {})
  end)
end

function shapes.product(scope)
  return dice.pick({ shapes.contraction, shapes.accumulator })(scope)
end

-- A subscript that is a variable of its own: an induction variable, or last iteration's counter.
function shapes.index(scope)
  return perfect(scope, math.random(0, 1), function(outer)
    local range, step = statements.range(outer), math.random(0, 2)
    range.form = nil
    local trails = scope.kernel.idiom == "trailing"
    step = trails and 0 or step
    local start = assign(word("place"), word(math.random(0, 2)))
    local update = step == 0 and assign(word("place"), word(range.name))
      or assign(word("place"), word(step), "+")
    if dice.chance(15) then
      update = { kind = "if", condition = values.condition(outer), body = { update } }
    end
    return {
      start,
      loop(outer, function(inner)
        local most = 2 + math.max(step, 1) * (values.SIZE + 1)
        inner.index = { name = "place", least = 0, most = most }
        local list = body(inner)
        table.insert(list, trails and #list + 1 or math.random(#list + 1), update)
        return list
      end, range),
    }
  end)
end

-- A local array that one loop fills and the next one reads.
function shapes.workspace(scope)
  scope.kernel.has_workspace = true
  return perfect(scope, math.random(0, 1), function(outer)
    local range = statements.range(outer)
    local function fill(inner)
      return { assign(indexed(inner, "work", range), values.real(inner)) }
    end
    local function use(inner)
      local cell = dice.chance(70) and indexed(inner, "work", inner.counters[#inner.counters])
        or values.element(inner, "work")
      return { assign(values.real_element(inner), op("+", cell, values.real(inner, 0))) }
    end
    if dice.chance(40) then
      return {
        loop(outer, function(inner)
          return append(fill(inner), use(inner))
        end, range),
      }
    end
    return { loop(outer, fill, range), loop(outer, use, dice.chance(75) and range or nil) }
  end)
end

-- A loop that was unrolled by hand, not always faithfully.
function shapes.unrolled(scope)
  local range, from = statements.range(scope), dice.pick({ "x", "y" })
  range.step = math.random(2, 4)
  local function copies()
    local list = {}
    for offset = 0, range.step - 1 do
      local place = { values.plus(range.name, 1 + offset) }
      local other = { values.plus(range.name, dice.chance(93) and 2 + offset or 1) }
      table.insert(list, assign(at("x", place), op("*", word("gain"), at(from, other)), "+"))
    end
    return list
  end
  return { loop(scope, copies, range) }
end

-- A product that skips its zeros.
function shapes.skipping(scope)
  return perfect(scope, 2, function(outer)
    local factor = indexed(outer, "a", table.unpack(outer.counters))
    local inner = perfect(outer, 1, function(inner)
      local i, k, j = table.unpack(inner.counters)
      return { assign(indexed(inner, "c", i, j), op("*", factor, indexed(inner, "b", k, j)), "+") }
    end)
    return { { kind = "if", condition = op("!=", factor, word(0)), body = inner } }
  end)
end

-- A product in place, which reads only rows that it has yet to write.
function shapes.overwriting(scope)
  return perfect(scope, 2, function(outer)
    local i, j = table.unpack(outer.counters)
    local k = statements.range(outer)
    k.first, k.least = values.plus(i.name, dice.chance(90) and 1 or 0), i.least
    k.most = math.max(k.most, k.least)
    local term = op("*", at("a", { k.name, i.name }), at("b", { k.name, j.name }))
    local function sum()
      return { assign(at("b", { i.name, j.name }), term, "+") }
    end
    return { loop(outer, sum, k) }
  end)
end

-- A small block, written out element by element.
function shapes.written_out(scope)
  return perfect(scope, 1, function(inner)
    local list, base, from = {}, scope.kernel.base, dice.pick({ "a", "b" })
    local columns, factor = math.random(3, 4), dice.pick({ word("gain"), values.real(inner, 0) })
    local plane = values.fit(inner, "w", inner.counters[1], 0)
    for place = 0, 3 * columns - 1 do
      local row, column = tostring(base + place // columns), tostring(base + place % columns)
      local value = op("*", factor, at(from, { row, column }))
      value = dice.chance(10) and op("+", value, word("t")) or value
      table.insert(list, assign(at("w", { plane, row, column }), value))
    end
    return list
  end)
end

-- Time steps that each clear an array and a sum, and then sweep.
function shapes.steps(scope)
  return perfect(scope, 1, function(step)
    local array = dice.pick({ "x", "y" })
    local sum = word(dice.pick({ "s", "t", "f" }))
    local function cell(inner)
      return indexed(inner, array, inner.counters[#inner.counters])
    end
    local list = perfect(step, 1, function(inner)
      return { assign(cell(inner), values.constant()) }
    end)
    append(list, dice.chance(85) and { assign(sum, word(0)) } or {})
    append(list, perfect(step, 1, function(inner)
      local value = dice.chance(70) and values.element(inner, "a") or values.real(inner)
      local store = assign(cell(inner), value, dice.chance(10) and "+" or nil)
      return { store, assign(sum, store.target, "+") }
    end))
    if dice.chance(40) then
      local use = assign(values.element(step, "z"), sum)
      table.insert(list, { kind = "if", condition = values.condition(step), body = { use } })
    end
    return append(list, dice.chance(30) and statements.simple(step) or {})
  end)
end

-- A search that halves its range.
function shapes.bisection(scope)
  local base = scope.kernel.base
  local low, high, middle = word("place"), word("limit"), word("k0")
  local steps = loop(scope, function(inner)
    local test = op("<", at(dice.pick({ "x", "z" }), { "k0" }), values.real(inner, 0))
    return {
      assign(middle, op("/", op("+", low, high), word(2))),
      { kind = "if", condition = test, body = { assign(low, middle) },
        otherwise = { assign(high, middle) } },
    }
  end)
  return { assign(low, word(base)), assign(high, word(base + 12)), steps, assign(high, word("n")) }
end

-- A loop that allocates scratch storage in each iteration.
function shapes.allocating(scope)
  local loops = {
    c = "for (int i = 0; i < n; i++) {\n  double *own = __builtin_malloc(8 * (SIZE));\n"
      .. "  own[p] = $R;\n  $D += own[p];\n  __builtin_free(own);\n}",
    cpp = "for (int i = 0; i < n; i++) {\n  std::vector<double> own(SIZE, 0.5);\n"
      .. "  own[i & 3] += $R;\n  $D += own[p];\n}",
    free = "if (allocated(maybe)) deallocate(maybe)\ndo i = 1, n\n  allocate(maybe(SIZE))\n"
      .. "  maybe(p + 1) = $R\n  $D = maybe(p + 1) + size(maybe)\n  deallocate(maybe)\nend do",
  }
  local text = loops[scope.kernel.language.dialect]
  local size = dice.pick({ "n + 4", "4", "i + 4" })
  return text and { phrases.nest(scope, (text:gsub("SIZE", size))) } or shapes.perfect(scope)
end

-- Loops with a scalar statement between them; in C they read a table of another file.
function shapes.chain(scope)
  local loops = {
    c = "for (int t = 0; t < 2; t++) {\n  for (int i = 0; i < n; i++)\n"
      .. "    $D = $R + far_step[i & 3];\n  r1 = p;\n  for (int i = 0; i < n; i++)\n"
      .. "    r1 += $R2;\n  out[13] = r1;\n}",
    free = "do i = 1, n\n  $D = $R\nend do\nr1 = p\ndo i = 1, n\n  r1 = r1 + $R2\nend do\n"
      .. "out(14) = r1",
  }
  local dialect = scope.kernel.language.dialect
  local text = loops[dialect == "cpp" and "c" or dialect]
  return text and { phrases.nest(scope, text) } or shapes.perfect(scope)
end

-- A nest from the language's phrases.
function shapes.phrase(scope)
  local nests = phrases.of(scope.kernel.language, "nests")
  return #nests > 0 and { phrases.nest(scope, dice.pick(nests)) } or shapes.perfect(scope)
end

-- Adjacent array statements, in a language that has them.
function shapes.arrays(scope)
  local texts, list = phrases.of(scope.kernel.language, "arrays"), {}
  local whole = phrases.of(scope.kernel.language, "whole_arrays")
  texts = #whole > 0 and dice.chance(35) and whole or texts
  for i = 1, #texts > 0 and math.random(3) or 0 do
    list[i] = phrases.nest(scope, dice.pick(texts))
  end
  return #list > 0 and list or shapes.phrase(scope)
end

return shapes
