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

local whet = { threads = core.threads, reassociate = core.may_reassociate }

function whet.version(number)
  if number ~= VERSION then
    check.fail("this recipe is for version %s of the language, but this whet has version %d", number, VERSION)
  end
end

for _, part in ipairs({ "parameters", "nests", "build" }) do
  for name, value in pairs(import(part).api) do
    whet[name] = value
  end
end

local environment = import("sandbox")
environment.whet = check.strict(whet, "whet")

debug.setupvalue(recipe, 1, environment)
recipe()
