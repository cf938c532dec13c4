-- brute_force.lua K TRACE COUNTS: counts the sequences in a trace (see generate.lua) one by one,
-- and compares. A line of COUNTS is a count and then paths, each ending in ";". Only the lines that
-- the program reports are compared.
local k, reported, expected = tonumber(arg[1]), {}, {}

local function finish(call)
    local paths = call.paths
    paths[#paths + 1] = table.concat(call.lines, " ") .. ";"
    call.lines = {}
    for first = math.max(1, #paths - k + 1), #paths do
        local key = table.concat(paths, "", first)
        expected[key] = (expected[key] or 0) + 1
    end
end

local calls = {}
for word in io.lines(arg[2]) do
    local call, line = calls[#calls], tonumber(word)
    if word == "(" then
        calls[#calls + 1] = { paths = {}, lines = {} }
    elseif not line then
        finish(word == ")" and table.remove(calls) or call)
    else
        if line <= (call.lines[#call.lines] or 0) then
            finish(call)
        end
        reported[line] = true
        call.lines[#call.lines + 1] = line
    end
end
assert(next(expected), "the trace is empty")

for row in io.lines(arg[3]) do
    local count, paths = row:match("^(%d+) (.*)")
    local key = paths:gsub("[^;]*;", function(path)
        local lines = {}
        for line in path:gmatch("%d+") do
            lines[#lines + 1] = reported[tonumber(line)] and line or nil
        end
        return table.concat(lines, " ") .. ";"
    end)
    expected[key] = (expected[key] or 0) - tonumber(count)
end
for key, difference in pairs(expected) do
    assert(difference == 0, ("whet's count of %s is off by %d"):format(key, -difference))
end
