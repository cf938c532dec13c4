-- Random kernels: routines of one signature (see compare.c), each with a few loop nests.
-- A theme is { shape, idiom }: the shape of the first nest, and the statement that it favours. With
-- a `seed` it gives an earlier kernel's loops again, in new surroundings. It may ask for a `frame`.
local dice = require("dice")
local disguise = require("disguise")
local phrases = require("phrases")
local shapes = require("shapes")
local statements = require("statements")

local append = statements.append
local kernels = {}

local shape_weights = {
  16, "single", 6, "short", 22, "perfect", 16, "imperfect", 10, "adjacent", 4, "stencil",
  5, "contraction", 5, "accumulator", 7, "index", 5, "workspace", 2, "unrolled", 1, "skipping",
  1, "overwriting", 1, "written_out", 14, "phrase", 8, "arrays", 2, "allocating", 1, "chain",
}

function kernels.theme()
  return { dice.weighted(shape_weights), dice.chance(30) and dice.pick(statements.idioms) or nil }
end

local function some_of(list, percent)
  local chosen = {}
  for _, item in ipairs(list) do
    chosen[#chosen + 1] = dice.chance(percent) and item or nil
  end
  return chosen
end

local function pick_phrase(language, list, percent)
  local texts = phrases.of(language, list)
  return #texts > 0 and dice.chance(percent) and dice.pick(texts) or nil
end

local function written_scalars(body)
  local names = {}
  statements.walk(body, function(statement)
    if statement.range and #names == 0 then
      table.insert(names, statement.range.name)
    elseif statement.target and statement.target.kind == "word" then
      table.insert(names, statement.target.text)
    end
  end)
  return names
end

-- Adds what surrounds loops in real programs.
local function furnish(kernel, scope)
  kernel.counter_type = dice.weighted({ 14, "int", 2, "long", 2, "unsigned", 2, "size_t" })
  kernel.exposes_scalars = dice.chance(12)
  kernel.results = some_of({ "s", "t", "f", "k0", "place", "r1", "narrow" }, 50)
  append(kernel.results, dice.chance(20) and { "i", "j", "k" } or {})
  local around = pick_phrase(kernel.language, "around", 10)
  if around then
    statements.surround(kernel.body, around)
  end
  if dice.chance(40) then
    disguise.draw(kernel)
  end
  local reader = pick_phrase(kernel.language, "after", 20)
  if reader then
    scope.written, kernel.results = written_scalars(kernel.body), {}
    table.insert(kernel.body, phrases.statement(scope, reader))
  end
end

function kernels.draw(name, language, theme)
  local shape, idiom, is_fortran = theme[1], theme[2], language.is_fortran
  local seed, later_seed = theme.seed or math.random(0), math.random(0)
  math.randomseed(seed)
  local pool = shape == "single" and { "x", "y", "z", "a" }
    or { "a", "b", "c", "c", "x", "y", "z", "w" }
  local arrays = table.move(dice.shuffled(pool), 1, math.random(2, 4), 1, {})
  local kernel = {
    name = name,
    seed = seed,
    language = language,
    is_fortran = is_fortran,
    idiom = idiom,
    phrase = pick_phrase(language, "inside", idiom and 12 or 45),
    is_wild = idiom == "jump" or dice.chance(15),
    base = is_fortran and dice.pick({ 0, 1, 1 }) or 0,
    declares_inside = not is_fortran and dice.chance(60),
    arrays = arrays,
    targets = table.move(arrays, 1, math.random(#arrays), 1, {}),
    shifts = dice.pick({ 0, 25, 50 }),
    oddness = dice.pick({ 0, 0, 8, 25 }),
    disorder = dice.pick({ 0, 20, 50 }),
    labels = 0,
    disguise = {},
  }
  local scope = { kernel = kernel, counters = {}, temporaries = {} }
  kernel.body = shapes[shape](scope)
  if dice.chance(12) then
    append(kernel.body, dice.chance(40) and statements.simple(statements.inner_scope(scope)) or {})
    append(kernel.body, shapes[dice.pick({ "single", "short", "perfect", "index" })](scope))
  end
  math.randomseed(later_seed)
  language.choose_frame(kernel, theme)
  furnish(kernel, scope)
  return kernel
end

return kernels
