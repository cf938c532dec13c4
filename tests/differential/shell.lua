-- Files and commands.
local shell = {}

function shell.quote(text)
  return "'" .. text:gsub("'", "'\\''") .. "'"
end

function shell.read(path)
  local file <close> = assert(io.open(path))
  return file:read("a")
end

function shell.write(path, text)
  local file <close> = assert(io.open(path, "w"))
  assert(file:write(text))
end

-- Runs a command in a folder. Returns whether it succeeded, all that it printed, and its status.
function shell.run(folder, format, ...)
  local form = "cd %s && { " .. format .. "; } </dev/null 2>&1"
  local pipe = assert(io.popen(form:format(shell.quote(folder), ...)))
  local output = pipe:read("a")
  local succeeded, _, status = pipe:close()
  return succeeded or false, output, status
end

-- As run, for a command that has no reason to fail. Returns what it printed.
function shell.must(folder, format, ...)
  local succeeded, output = shell.run(folder, format, ...)
  if not succeeded then
    error(("in %s, failed: %s\n%s"):format(folder, format:format(...), output), 0)
  end
  return output
end

-- The folder of these scripts.
shell.here = shell.must(package.searchpath("shell", package.path):match("^(.*)/"), "pwd"):sub(1, -2)

function shell.data(name)
  return shell.here .. "/data/" .. name
end

-- The CPU time of this process, and of the commands that it has run.
function shell.cpu_seconds()
  local fields = "%) " .. ("%S+ "):rep(13) .. "(%d+) (%d+)"
  local user, system = shell.read("/proc/self/stat"):match(fields)
  return os.clock() + (user + system) / 100
end

return shell
