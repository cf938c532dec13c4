-- A run's totals: numbers by group and name, which each job saves and the run adds up.
local shell = require("shell")

local Tally = {}
Tally.__index = Tally

local LANGUAGES = { "c", "cpp", "fortran", "csmith" }

function Tally.new()
  return setmetatable({ numbers = {} }, Tally)
end

function Tally:get(group, name)
  return self.numbers[group .. " " .. name] or 0
end

function Tally:add(group, name, amount)
  self.numbers[group .. " " .. name] = self:get(group, name) + amount
end

function Tally:count(language, case)
  for _, group in ipairs({ language, "all" }) do
    self:add(group, "cases", 1)
    self:add(group, "changed", case.is_changed and 1 or 0)
    self:add(group, "failed", case.failure and 1 or 0)
    for name in pairs(case.fired) do
      self:add(group, "fired:" .. name, 1)
    end
  end
end

function Tally:save(path)
  local lines = {}
  for key, number in pairs(self.numbers) do
    table.insert(lines, ("%s %s\n"):format(key, number))
  end
  shell.write(path, table.concat(lines))
end

function Tally:load(path)
  for group, name, number in shell.read(path):gmatch("(%S+) (%S+) (%S+)\n") do
    self:add(group, name, tonumber(number))
  end
end

function Tally:print(passes)
  print(("%-16s %7s %7s %7s %7s %7s"):format("cases changed by", "all", table.unpack(LANGUAGES)))
  for _, pass in ipairs(passes) do
    local line = ("%-16s"):format(pass.name)
    for _, group in ipairs({ "all", table.unpack(LANGUAGES) }) do
      line = ("%s %7d"):format(line, self:get(group, "fired:" .. pass.name))
    end
    print(line)
  end
  for _, language in ipairs(LANGUAGES) do
    local function get(name)
      return self:get(language, name)
    end
    if get("cases") > 0 then
      local form = "%s: %d cases, %d changed, %d failed; %.1f a CPU second, of %.0f s "
        .. "(whet %.0f, compilers %.0f, runs %.0f)"
      print(form:format(language, get("cases"), get("changed"), get("failed"),
        get("cases") / get("seconds"), get("seconds"), get("whet"), get("compilers"), get("runs")))
    end
  end
  local cases, changed = self:get("all", "cases"), self:get("all", "changed")
  print(("%d cases, %d changed, %d failed"):format(cases, changed, self:get("all", "failed")))
end

return Tally
