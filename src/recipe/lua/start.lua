-- Builds the `whet` table and the sandbox, then runs the recipe in it.
local core, recipe = ...

local VERSION = 1

-- The other files of this folder get `core` and `import`, and each runs once.
local imported = {}
local function import(name)
  imported[name] = imported[name] or core.module(name)(core, import)
  return imported[name]
end

local check = import("check")

local whet = { threads = core.threads, reassociate = core.may_reassociate,
               fast_math = core.has_fast_math }
whet.machine = core.machine()

function whet.version(number)
  if number ~= VERSION then
    local format = "this recipe is for version %s of the language, but this whet has version %d"
    check.fail(format, number, VERSION)
  end
end

for _, part in ipairs({ "parameters", "nests", "lua_pass", "build" }) do
  for name, value in pairs(import(part).api) do
    whet[name] = value
  end
end

local environment = import("sandbox")
environment.whet = check.strict(whet, "whet")

local function run(chunk, ...)
  debug.setupvalue(chunk, 1, environment)
  return chunk(...)
end

-- A shipped recipe that is run with an argument selects nothing, and returns its nests' body.
local used = {}
function whet.use(name)
  used[name] = used[name] or run(core.shipped(check.type(name, "string", "a recipe's name")), true)
  return used[name]
end

-- A rehearsal has no recipe, and runs one piece after another on its only handle.
if not recipe then
  return function(piece)
    import("parameters").start_again({ name = "nest", index = 0 })
    run(piece, import("handle").new(0, 0))
  end
end

run(recipe)
