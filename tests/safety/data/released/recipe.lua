-- A whet recipe. Each nest has a choice of plans, the most promising first; every whet.choice,
-- whet.integer, whet.power_of_two and whet.switch is a parameter that `whet tune` searches, and
-- its last argument is its default. nest:apply must fire, and nest:try may be refused.
whet.version(1)

-- What tuning chose. whet rewrites this block.
whet.defaults({
  ["work_9.least_work"] = 524288,
  ["work_9.plan"] = "registers",
  ["work_9.depth"] = 256,
  ["work_9.width"] = 256,
  ["work_9.rows"] = 6,
  ["work_9.vectors"] = 4,
  ["work_7.enabled"] = false,
})

-- Gives each statement loops of its own, as far as the dependences allow.
local function separate(nest)
  nest:try("rename")
  nest:try("expand")
  nest:try("distribute")
end

-- The shape of a tile that, with a row of operands and a broadcast, about fills the registers.
local function register_tile(depth, width)
  local rows = whet.choice("rows", { 3, 4, 5, 6, 8, 12 }, 6)
  local vectors = whet.integer("vectors", 1, 4, 4)
  local live = rows * vectors + vectors + 1
  whet.require(live >= 13 and live <= 32, "the tile does not fit the registers well")
  return { rows = rows, vectors = vectors, depth = depth, width = width }
end

-- Lets the tuner try several rows at once.
local function maybe_jam(nest)
  local rows = whet.choice("together", { 1, 2, 4, 8 }, 1)
  if rows > 1 then nest:try("unroll-jam", { height = 2, factor = rows, finish = true }) end
end

-- Shares the outermost independent loops among threads, if the user asked for threads. An
-- innermost loop mostly gains more from vectors.
local function share(nest)
  local loops = whet.threads > 1 and whet.choice("shared", { "outer", "any", "none" }) or "none"
  if loops ~= "none" then nest:try("parallelize", { innermost = loops == "any" }) end
end

-- How to vectorize. Compilers leave 64-byte vectors alone unless they are asked.
local function vectors()
  return { wide = whet.machine.vector_bytes > 32 and whet.switch("wide_vectors", true) }
end

-- Keeps reused elements in registers, and marks the loops that may use vectors.
local function polish(nest)
  nest:try("scalar-replace")
  if whet.switch("simd", true) then nest:try("vectorize", vectors()) end
end

-- Runs the products from packed operands, with a tile of results in registers.
local function run_products(nest, depth, width)
  nest:apply("register-tile", register_tile(
    whet.choice("depth", { 64, 96, 128, 192, 256, 384, 512 }, depth),
    whet.power_of_two("width", 64, 4096, width)))
  nest:try("interchange")
  share(nest)
end

-- 92% of the program's time.
whet.nest({ name = "work_9", file = "p.c",
            routine = "work", line = 9, last_line = 15,
            fingerprint = "3c54144c", share = 0.922 }, function(nest)
  -- Smaller calls run the original. The tuner sets the limit from the calls that it saves.
  nest:try("guard", { work = whet.power_of_two("least_work", 1, 524288, 16384) })
  local plan = whet.choice("plan", { "registers", "order" })
  if plan == "registers" then
    -- Run the products from packed operands, with a tile of results in registers.
    separate(nest)
    run_products(nest, 256, 256)
  elseif plan == "order" then
    -- Put innermost a loop that walks memory in order and can use vectors.
    separate(nest)
    nest:apply("interchange")
    maybe_jam(nest)
    share(nest)
    polish(nest)
  end
end)

-- 8% of the program's time.
whet.nest({ name = "work_7", file = "p.c",
            routine = "work", line = 7, last_line = 8,
            fingerprint = "abea7e7e", share = 0.078 }, function(nest)
  nest:try("guard")
  local plan = whet.choice("plan", { "lanes" })
  if plan == "lanes" then
    -- Keep the loops, but prove them safe for vectors.
    share(nest)
    nest:try("scalar-replace")
    nest:apply("vectorize", vectors())
  end
end)
