-- Statements that only one language has, written as text with holes. The texts are in
-- phrases_c.lua, phrases_fortran.lua and phrases_calls.lua, in these lists:
--
--   inside  statements for a loop's body
--   nests   whole loops, over i and perhaps j
--   arrays  statements on sections, and `whole_arrays` on allocatables
--   after   readers of a scalar that are easy to overlook
--   around  the text before and after some statements
--
-- A hole is $ and a letter, with a digit to tell two apart; the same hole is the same expression.
local dice = require("dice")
local values = require("values")

local phrases = {}

local function element_of(...)
  local arrays = { ... }
  return function(scope)
    return values.element(scope, dice.pick(arrays))
  end
end

-- A section of n elements, of one of these vectors or of a matrix.
local function section_of(...)
  local vectors = { ... }
  return function(scope)
    local first = scope.kernel.base + math.random(0, 2)
    local last = values.plus("n", first - 1)
    local range = dice.weighted({
      6, first .. ":" .. last,
      1, last .. ":" .. first .. ":-1",
      1, first .. ":" .. values.plus("2 * n", first - 1) .. ":2",
    })
    if dice.chance(75) then
      return values.at(dice.pick(vectors), { range })
    end
    return values.at(dice.pick({ "a", "c" }), dice.shuffled({ range, dice.pick({ "2", "p + 1" }) }))
  end
end

local function written(wants_integer)
  local is_integer = { k0 = true, place = true, limit = true, i = true, j = true, k = true }
  return function(scope)
    local names = {}
    for _, name in ipairs(scope.written) do
      names[#names + 1] = (is_integer[name] or not wants_integer) and name or nil
    end
    return values.word(#names > 0 and dice.pick(names) or "k0")
  end
end

local holes = {
  X = element_of("x", "y"),
  A = element_of("a", "b", "c"),
  D = element_of("x", "y", "a", "c"),
  Z = element_of("z"),
  U = values.integer_element,
  I = values.integer,
  C = values.condition,
  V = section_of("x", "x", "y", "z"),
  W = section_of("x", "x", "y", "y"),
  S = written(false),
  N = written(true),
  R = function(scope)
    return values.real(scope, math.random(0, 1))
  end,
  -- A subscript for a vector of 32.
  i = function(scope)
    local cell = values.element(scope, "u")
    return values.word(cell.subscripts and cell.subscripts[1] or "2")
  end,
}

function phrases.of(language, list)
  local module = language.is_fortran and "phrases_fortran" or "phrases_c"
  local texts = {}
  for _, name in ipairs({ module, "phrases_calls" }) do
    local own = require(name)[language.dialect][list] or {}
    table.move(own, 1, #own, #texts + 1, texts)
  end
  return texts
end

function phrases.statement(scope, text)
  local statement = { kind = "phrase", text = text, holes = {} }
  for hole, letter in text:gmatch("%$((%a)%d?)") do
    -- Fortran's directives start with !$omp.
    statement.holes[hole] = statement.holes[hole] or letter ~= "o" and holes[letter](scope) or nil
  end
  return statement
end

function phrases.nest(scope, text)
  local least = scope.kernel.is_fortran and 1 or 0
  local inner = { kernel = scope.kernel, counters = {}, temporaries = {} }
  for _, name in ipairs({ "i", "j" }) do
    if text:find("%f[%w]" .. name .. " = ") then
      table.insert(inner.counters, { name = name, least = least, most = least + values.SIZE - 1 })
    end
  end
  return phrases.statement(inner, text)
end

-- The printers of the two kinds of statement, given expression(kernel, node).
function phrases.add_printers(printers, expression)
  local function lines(out, text)
    for line in text:gmatch("[^\n]+") do
      out:line("%s", line)
    end
  end
  function printers.phrase(out, statement)
    lines(out, statement.text:gsub("%$(%a%d?)", function(hole)
      local node = statement.holes[hole]
      return node and (node.kind == "op" and "(%s)" or "%s"):format(expression(out.kernel, node))
    end))
  end
  function printers.around(out, statement)
    lines(out, statement.before)
    out:block(statement.body, printers)
    lines(out, statement.after)
  end
end

return phrases
