-- A whet recipe. Each nest has a choice of plans, the most promising first; every whet.choice,
-- whet.integer, whet.power_of_two and whet.switch is a parameter that `whet tune` searches, and
-- its last argument is its default. nest:apply must fire, and nest:try may be refused.
whet.version(1)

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

-- 20% of the program's time.
whet.nest({ name = "product_15", file = "kinds.c",
            routine = "product", line = 15, last_line = 18,
            fingerprint = "526db160", share = 0.205 }, function(nest)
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

-- 20% of the program's time.
whet.nest({ name = "solve_23", file = "kinds.c",
            routine = "solve", line = 23, last_line = 26,
            fingerprint = "197bb432", share = 0.205 }, function(nest)
  -- Smaller calls run the original. The tuner sets the limit from the calls that it saves.
  nest:try("guard", { work = whet.power_of_two("least_work", 1, 524288, 16384) })
  local plan = whet.choice("plan", { "blocks", "order" })
  if plan == "blocks" then
    -- Cut a factorization or a solve into tiles, most of which are plain products.
    separate(nest)
    local kernel = register_tile(256, 1024)
    nest:try("register-tile", kernel)
    local in_waves = whet.threads > 1 and whet.switch("wavefront", false)
    nest:apply("tile", {
      size = whet.choice("block", { 24, 48, 72, 96, 144, 192 }, 48),
      points = whet.choice("points", { "best", "source", "first", "second" }),
      separate = "free",
      wavefront = in_waves,
    })
    if in_waves then nest:try("parallelize", { innermost = false }) end
    kernel.threads = false
    nest:apply("register-tile", kernel)
    if whet.switch("simd", true) then nest:try("vectorize", vectors()) end
  elseif plan == "order" then
    -- Put innermost a loop that walks memory in order and can use vectors.
    separate(nest)
    nest:apply("interchange")
    maybe_jam(nest)
    share(nest)
    polish(nest)
  end
  nest:try("name-sizes")
end)

-- 20% of the program's time.
whet.nest({ name = "smooth_31", file = "kinds.c",
            routine = "smooth", line = 31, last_line = 38,
            fingerprint = "02479759", share = 0.205 }, function(nest)
  -- Smaller calls run the original. The tuner sets the limit from the calls that it saves.
  nest:try("guard", { work = whet.power_of_two("least_work", 1, 131072, 1024) })
  local plan = whet.choice("plan", { "sweeps", "fuse", "lanes", "rows" })
  if plan == "sweeps" then
    -- Take several sweeps over one slice of the arrays while it is in the cache.
    nest:apply("tile", {
      size = { whet.power_of_two("steps", 2, 64, 16), whet.power_of_two("slice", 2, 128, 8),
               whet.choice("row", { 256, 512, 1024, 2048, 0 }, 0) },
      wavefront = whet.threads > 1,
      height = 3,
    })
    maybe_jam(nest)
    share(nest)
    polish(nest)
  elseif plan == "fuse" then
    -- Make one pass over the arrays instead of several.
    nest:try("interchange", { goal = "stride" })
    nest:apply("fuse", { levels = whet.integer("levels", 1, 3, 3) })
    maybe_jam(nest)
    share(nest)
    polish(nest)
  elseif plan == "lanes" then
    -- Keep the loops, but prove them safe for vectors.
    share(nest)
    nest:try("scalar-replace")
    nest:apply("vectorize", vectors())
  elseif plan == "rows" then
    -- Compute neighbouring rows together, so that they share loads.
    nest:apply("unroll-jam", { height = 2, factor = whet.integer("pair", 2, 4, 2), finish = true })
    share(nest)
    polish(nest)
  end
  nest:try("name-sizes")
end)

-- 20% of the program's time.
whet.nest({ name = "paths_50", file = "kinds.c",
            routine = "paths", line = 50, last_line = 53,
            fingerprint = "d680d202", share = 0.205 }, function(nest)
  -- Smaller calls run the original. The tuner sets the limit from the calls that it saves.
  nest:try("guard", { work = whet.power_of_two("least_work", 1, 524288, 16384) })
  local plan = whet.choice("plan", { "split" })
  if plan == "split" then
    -- Take out the few iterations that the others depend on.
    nest:apply("split")
    share(nest)
    nest:try("scalar-replace")
    nest:apply("vectorize", vectors())
  end
end)

-- 9% of the program's time.
whet.nest({ name = "align_43", file = "kinds.c",
            routine = "align", line = 43, last_line = 45,
            fingerprint = "2b2b025b", share = 0.091 }, function(nest)
  -- Smaller calls run the original. The tuner sets the limit from the calls that it saves.
  nest:try("guard", { work = whet.power_of_two("least_work", 1, 8192, 1024) })
  local plan = whet.choice("plan", { "diagonals", "wave", "jam", "rows", "carry" })
  if plan == "diagonals" then
    -- Run a strip of rows diagonal by diagonal, so that their recurrences overlap.
    nest:apply("tile", { height = 2, size = { whet.choice("strip", { 4, 8, 12, 16, 24, 32 }, 16), 0 } })
    nest:apply("skew", { height = 2, wavefront = true })
    nest:apply("vectorize", vectors())
  elseif plan == "wave" then
    -- Overlap the recurrences of several rows, each a few steps behind the one above.
    nest:apply("unroll-jam", {
      height = 2,
      factor = whet.choice("rows_at_once", { 2, 3, 4, 6, 8 }, 4),
      skew = whet.integer("lag", 1, 4, 2),
    })
  elseif plan == "jam" then
    -- Walk memory in order, several rows at once, to share loads and overlap sums.
    nest:try("expand")
    if whet.switch("apart", true) then nest:try("distribute", { keep = "bodies" }) end
    nest:try("interchange", { goal = "stride" })
    nest:apply("unroll-jam", {
      height = 2,
      factor = whet.choice("jam", { 2, 3, 4, 6, 8, 12, 16 }, 4),
      finish = true,
    })
    share(nest)
    polish(nest)
  elseif plan == "rows" then
    -- Compute neighbouring rows together, so that they share loads.
    nest:apply("unroll-jam", { height = 2, factor = whet.integer("pair", 2, 4, 2), finish = true })
    share(nest)
    polish(nest)
  elseif plan == "carry" then
    -- Keep a recurrence in registers.
    nest:apply("recurrence")
    nest:try("scalar-replace")
    nest:try("hoist")
  end
  nest:try("name-sizes")
end)

-- 2% of the program's time.
whet.nest({ name = "main_61", file = "kinds.c",
            routine = "main", line = 61, last_line = 64,
            fingerprint = "c090547d", share = 0.023 }, function(nest)
  nest:try("guard")
  local plan = whet.choice("plan", { "lanes" })
  if plan == "lanes" then
    -- Keep the loops, but prove them safe for vectors.
    share(nest)
    nest:try("scalar-replace")
    nest:apply("vectorize", vectors())
  end
end)

-- 2% of the program's time.
whet.nest({ name = "main_65", file = "kinds.c",
            routine = "main", line = 65, last_line = 72,
            fingerprint = "f86b8137", share = 0.023 }, function(nest)
  nest:try("inline", { expressions = false })
  -- Smaller calls run the original. The tuner sets the limit from the calls that it saves.
  nest:try("guard", { work = whet.power_of_two("least_work", 1, 524288, 16384) })
  local plan = whet.choice("plan", { "blocks", "registers", "split", "order" })
  if plan == "blocks" then
    -- Cut a factorization or a solve into tiles, most of which are plain products.
    separate(nest)
    local kernel = register_tile(256, 1024)
    nest:try("register-tile", kernel)
    local in_waves = whet.threads > 1 and whet.switch("wavefront", false)
    nest:apply("tile", {
      size = whet.choice("block", { 24, 48, 72, 96, 144, 192 }, 48),
      points = whet.choice("points", { "best", "source", "first", "second" }),
      separate = "free",
      wavefront = in_waves,
    })
    if in_waves then nest:try("parallelize", { innermost = false }) end
    kernel.threads = false
    nest:apply("register-tile", kernel)
    if whet.switch("simd", true) then nest:try("vectorize", vectors()) end
  elseif plan == "registers" then
    -- Run the products from packed operands, with a tile of results in registers.
    separate(nest)
    run_products(nest, 256, 512)
  elseif plan == "split" then
    -- Take out the few iterations that the others depend on.
    nest:apply("split")
    share(nest)
    nest:try("scalar-replace")
    nest:apply("vectorize", vectors())
  elseif plan == "order" then
    -- Put innermost a loop that walks memory in order and can use vectors.
    separate(nest)
    nest:apply("interchange")
    maybe_jam(nest)
    share(nest)
    polish(nest)
  end
  nest:try("name-sizes")
end)
