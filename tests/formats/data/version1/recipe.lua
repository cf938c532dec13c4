-- A whet recipe. Each nest has a choice of plans, the most promising first; every whet.choice,
-- whet.integer, whet.power_of_two and whet.switch is a parameter that `whet tune` searches, and
-- its last argument is its default. nest:apply must fire, and nest:try may be refused.
whet.version(1)

-- What tuning chose. whet rewrites this block.
whet.defaults({
  ["sweep_10.plan"] = "order",
  ["sweep_10.together"] = 1,
  ["sweep_10.simd"] = true,
  ["sweep_10.wide_vectors"] = true,
})

-- Gives each statement loops of its own, as far as the dependences allow.
local function separate(nest)
  nest:try("rename")
  nest:try("expand")
  nest:try("distribute")
end

-- Lets the tuner try several rows at once.
local function maybe_jam(nest)
  local rows = whet.choice("together", { 1, 2, 4, 8 }, 1)
  if rows > 1 then nest:try("unroll-jam", { height = 2, factor = rows, finish = true }) end
end

-- Shares the outermost independent loops among threads, if the user asked for threads.
local function share(nest)
  if whet.threads > 1 then nest:try("parallelize") end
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

-- 100% of the program's time.
whet.nest({ name = "sweep_10", file = "columns.c",
            routine = "sweep", line = 10, last_line = 13,
            fingerprint = "c1b33c8d", share = 1.000 }, function(nest)
  nest:try("guard", { work = 20000 })
  local plan = whet.choice("plan", { "order", "tiles", "lanes" })
  if plan == "order" then
    -- Put innermost a loop that walks memory in order and can use vectors.
    separate(nest)
    nest:apply("interchange")
    maybe_jam(nest)
    share(nest)
    polish(nest)
  elseif plan == "tiles" then
    -- Work in blocks that fit the cache.
    nest:try("expand")
    nest:apply("tile", {
      size = { whet.power_of_two("tall", 4, 256, 32), whet.power_of_two("wide", 8, 1024, 64) },
      points = whet.choice("inside", { "best", "source" }),
      wavefront = whet.threads > 1 and whet.switch("wavefront", false),
    })
    share(nest)
    polish(nest)
  elseif plan == "lanes" then
    -- Keep the loops, but prove them safe for vectors.
    share(nest)
    nest:try("scalar-replace")
    nest:apply("vectorize", vectors())
  end
end)
