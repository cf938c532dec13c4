-- One generated case, as the files of a folder. old.m is what whet rewrites; before.m and after.m
-- run before and after it, in the same workspace, and whet does not see them.
local data = require("data")
local dice = require("dice")
local kernels = require("kernels")
local case = {}

local function names_in(code, wanted)
  local names, is_listed = {}, {}
  for name in code:gmatch("%a+") do
    if not is_listed[name] and wanted(name) then
      is_listed[name] = true
      names[#names + 1] = name
    end
  end
  return names
end

local function set_of(words)
  local set = {}
  for word in words:gmatch("%S+") do
    set[word] = true
  end
  return set
end

local replaceable = set_of("abs sqrt floor round fix sign exp sin max min mod sum mean norm")
local results = set_of("r u R T L s w v t x A i j seen where")

-- The user's own function or variable takes the name of one that the code calls, or that whet may.
local function shadow(code, files)
  local called = names_in(code, function(name)
    return replaceable[name]
  end)
  local name = #called > 0 and dice.chance(60) and dice.pick(called)
    or dice.pick({ "cumsum", "flipud", "nnz", "cummax", "accumarray", "ndgrid", "sub2ind", "fix" })
  local definition = ("function y = %s(x, varargin)\n  y = x(1) + 0.25;\nend\n"):format(name)
  local way = dice.pick({
    { "lib/", "addpath(fullfile(fileparts(mfilename('fullpath')), 'lib'));" },
    { "lib/deep/", "home = fileparts(mfilename('fullpath'));\naddpath(genpath([home '/lib']));" },
    { "lib/@double/", "addpath([fileparts(mfilename('fullpath')) '/lib']);" },
    { "lib/", "addpath([getenv('CASE') '/lib']);" },
    { "unused/", "addpath([getenv('CASE') '/lib']);" },
    { "unused/", ("eval('%s = 1:12;');"):format(name) },
    { "unused/", ("%s = 1:12;"):format(name) },
  })
  files[way[1] .. name .. ".m"] = definition
  files["lib/nothing.m"] = ""
  return way[2] .. "\n"
end

-- Returns the texts by path, and the passes to try.
function case.choose()
  local code, passes, callee = kernels.choose()
  local values, files, setup = data.choose(), { ["before.m"] = "", ["after.m"] = "" }, ""
  files["own.m"] = callee
  local inputs = names_in(code, function(name)
    return values[name]
  end)
  for _, name in ipairs(inputs) do
    setup = ("%s%s = %s;\n"):format(setup, name, values[name])
  end
  local opening = dice.chance(6) and shadow(code, files) or ""
  local form = dice.weighted({ 5, "script", 4, "function", 1, "unseen" })
  if form == "script" then
    files["old.m"] = setup .. opening .. code
  elseif form == "unseen" then
    files["before.m"], files["old.m"] = setup, "eval('1;');\n" .. opening .. code
  else
    local outputs = names_in(code, function(name)
      local is_assigned = ("\n" .. code):find("\n" .. name .. "[ (]") or name == "i"
      return results[name] and is_assigned and dice.chance(name:find("[itv]") and 30 or 90)
    end)
    local head = ("[%s] = old(%s)"):format(table.concat(outputs, ", "), table.concat(inputs, ", "))
    files["before.m"] = setup
    files["old.m"] = ("function %s\n%s%send\n"):format(head, opening, code)
    files["after.m"] = (#outputs > 0 and head or head:sub(#"[] = " + 1)) .. ";\n"
  end
  if callee then
    -- whet reads the copy beside old.m, whose folder must stay off Octave's path.
    files["lib/own.m"] = callee
    files["before.m"] = "addpath([getenv('CASE') '/lib']);\n" .. files["before.m"]
  end
  return files, passes
end

return case
