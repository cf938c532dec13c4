-- Random kernels: routines of one signature (see compare.c), each with a few loop nests.
local dice = require("dice")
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

local shape_weights = {
  16, "single", 22, "perfect", 16, "imperfect", 12, "adjacent", 6, "stencil", 7, "contraction",
  7, "accumulator", 7, "index", 5, "workspace", 2, "unrolled",
}

local c_storage = {
  4, "fixed", 3, "vla", 2, "restrict", 3, "flat", 2, "macro", 2, "spilling", 2, "rows",
  1, "struct", 3, "global",
}

local function some_of(list, percent)
  local chosen = {}
  for _, item in ipairs(list) do
    chosen[#chosen + 1] = dice.chance(percent) and item or nil
  end
  return chosen
end

-- The shape and the idiom that give a pass something to do, where few random kernels would.
local suits = {
  collapse = { "perfect" },
  contract = { "workspace" },
  cse = { "single", "common" },
  doacross = { "perfect" },
  expand = { "imperfect", "temporary" },
  forward = { "single", "temporary" },
  fuse = { "adjacent" },
  ["if-convert"] = { "single", "conditional" },
  induction = { "index" },
  inline = { "perfect", "blended" },
  interchange = { "perfect" },
  mask = { "short", "masked" },
  pack = { "contraction" },
  snapshot = { "contraction" },
  privatize = { "workspace" },
  recurrence = { "single", "recurrence" },
  reduction = { "short", "search" },
  ["register-tile"] = { "product" },
  rename = { "single", "reused" },
  reorder = { "short", "crossing" },
  reroll = { "unrolled" },
  ["split-nodes"] = { "short", "crossing" },
  ["split-phase"] = { "short", "latched" },
  ["split-runs"] = { "single", "masked" },
  structure = { "imperfect", "jump" },
  tile = { "stencil" },
  ["unroll-jam"] = { "product" },
  ["unroll-period"] = { "perfect", "periodic" },
  ["unroll-trace"] = { "single", "conditional" },
  unswitch = { "perfect", "conditional" },
  wraparound = { "index", "trailing" },
}

return function(name, is_fortran, pass)
  local suit = dice.chance(75) and suits[pass] or {}
  local shape = suit[1] or dice.weighted(shape_weights)
  local pool = shape == "single" and { "x", "y", "z", "a" }
    or { "a", "b", "c", "c", "x", "y", "z", "w" }
  local arrays = table.move(dice.shuffled(pool), 1, math.random(2, 4), 1, {})
  local kernel = {
    name = name,
    is_fortran = is_fortran,
    idiom = suit[2],
    is_wild = suit[2] == "jump" or dice.chance(suit[1] and 8 or 25),
    base = is_fortran and dice.pick({ 0, 1, 1 }) or 0,
    storage = is_fortran and dice.pick({ "fixed", "adjustable", "assumed" })
      or dice.weighted(c_storage),
    counter_type = dice.weighted({ 14, "int", 2, "long", 2, "unsigned", 2, "size_t" }),
    declares_inside = not is_fortran and dice.chance(60),
    arrays = arrays,
    targets = table.move(arrays, 1, math.random(#arrays), 1, {}),
    shifts = dice.pick({ 0, 25, 50 }),
    oddness = dice.pick({ 0, 0, 8, 25 }),
    disorder = dice.pick({ 0, 20, 50 }),
    labels = 0,
    exposes_scalars = dice.chance(10),
    results = some_of({ "s", "t", "f", "k0", "place", "r1", "narrow" }, 50),
  }
  append(kernel.results, dice.chance(20) and { "i", "j", "k" } or {})
  local scope = { kernel = kernel, counters = {}, temporaries = {} }
  kernel.body = shapes[shape](scope)
  if dice.chance(15) then
    append(kernel.body, dice.chance(40) and statements.simple(statements.inner_scope(scope)) or {})
    append(kernel.body, shapes[dice.weighted(shape_weights)](scope))
  end
  return kernel
end
