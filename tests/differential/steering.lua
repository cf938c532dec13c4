-- Chooses the pass that each case aims at, and a theme (see kernels.lua) in which it may fire.
--
-- The less often a pass has fired, the more cases it gets. They reuse the themes in which it did
-- fire, and the passes that fired just before it, so a new pass needs no entry here. Some reuse the
-- very loops, in another frame and disguise, and with other passes.
local dice = require("dice")
local kernels = require("kernels")
local passes = require("passes")

local Steering = {}
Steering.__index = Steering

local MOST_REMEMBERED = 12

-- A head start for passes that few random kernels suit.
local suits = {
  borders = { "short", "bordered" },
  ["clear-once"] = { "steps" },
  ["skip-sums"] = { "steps" },
  matmul = { "arrays" },
  truncate = { "single", "truncated" },
  ["run-ahead"] = { "short", "scattered" },
  ["prefetch-search"] = { "bisection" },
  ["allocate-once"] = { "allocating" },
  divide = { "single", "divided" },
  tabulate = { "perfect", "costly" },
  adjoin = { "chain" },
  ["copy-constants"] = { "chain" },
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
  snapshot = { "overwriting" },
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
  alternate = { "phrase" },
  unswap = { "phrase" },
  ["split-fields"] = { "phrase" },
  ["split-records"] = { "phrase" },
  ["this-build"] = { "phrase" },
  structure = { "imperfect", "jump" },
  tile = { "stencil" },
  ["unroll-jam"] = { "product" },
  ["unroll-period"] = { "perfect", "periodic" },
  ["unroll-trace"] = { "single", "conditional" },
  unswitch = { "perfect", "conditional" },
  wraparound = { "index", "trailing" },
  conform = { "arrays", frame = "internal" },
  ["keep-memory"] = { "single", frame = "main" },
  ["name-sizes"] = { "contraction", after = "tile" },
  normalize = { "single", "jump" },
  pipeline = { "single", "recurrence" },
  prefetch = { "short", "scattered" },
  presume = { "skipping" },
  roll = { "written_out" },
  scalarize = { "arrays" },
  specialize = { "short", "scattered" },
}

-- For one language. Lists are drawn from `all`, and each holds one of `wanted`.
function Steering.new(all, wanted)
  local records = {}
  for _, pass in ipairs(all) do
    records[pass.name] = { pass = pass, aimed = 0, fired = 0, themes = {} }
  end
  return setmetatable({ all = all, wanted = wanted, records = records }, Steering)
end

-- A pass that never fires, perhaps because the language lacks something, is slowly given up.
local function weight(record)
  local hope = record.fired > 0 and 1 or 1 / (1 + record.aimed / 8) ^ 2
  return math.ceil(1e7 * hope / (4 + record.fired))
end

-- Returns a theme and a list of at most so many steps.
function Steering:draw(most)
  local weights = {}
  for _, pass in ipairs(self.wanted) do
    local record = self.records[pass.name]
    table.move({ weight(record), record }, 1, 2, #weights + 1, weights)
  end
  local record = dice.weighted(weights)
  record.aimed = record.aimed + 1
  local known = #record.themes > 0 and dice.chance(60) and dice.pick(record.themes)
  local theme = known or dice.chance(85) and suits[record.pass.name] or kernels.theme()
  if known and dice.chance(35) then
    theme = { known[1], known[2], frame = known.frame, after = known.after }
  end
  local preparing = self.records[theme.after]
  return theme, passes.draw(self.all, record.pass, most, preparing and preparing.pass)
end

function Steering:learn(case)
  local previous
  for _, step in ipairs(case.steps) do
    local record = self.records[step.name]
    if case.fired[step.name] and step.name ~= previous then
      local theme, seed = case.theme, case.kernel.seed
      if not theme.seed then
        table.insert(record.themes, 1,
          { theme[1], theme[2], frame = theme.frame, after = previous, seed = seed })
        record.themes[MOST_REMEMBERED + 1] = nil
      end
      record.fired, previous = record.fired + 1, step.name
    end
  end
end

return Steering
