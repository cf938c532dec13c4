-- generate.lua c|f90 SEED: prints a random program whose routine `subject` reports its lines.
--
-- The trace has "(" and ")" around each call of subject, and line numbers between them. Every loop
-- head and label reports its line, so a number that does not rise marks a back edge. A counted DO
-- cannot report its head, so it prints "|" instead. Coins come up false once the fuel is spent.
local language, seed = arg[1], tonumber(arg[2])
math.randomseed(seed)
local is_c = language == "c"
local LABELS = 4
local lines, unplaced = {}, {}

local function put(c, fortran)
    lines[#lines + 1] = (is_c and c or fortran):gsub("@", #lines + 1)
end

local function work()
    put("work(@);", "call work(@)")
end

local function label()
    return math.random(LABELS) * 10
end

-- A C condition over several lines. It is false without fuel, unless it may be negated.
local function condition(depth, may_negate)
    local kind = depth > 0 and math.random(6) or 6
    if kind <= 3 then
        put("(")
        condition(depth - 1, may_negate)
        put(({ "&&", "||", "?" })[kind])
        condition(depth - 1, may_negate)
        if kind == 3 then
            put(":")
            condition(depth - 1, may_negate)
        end
        put(")")
    else
        put(may_negate and kind == 4 and "!coin(@)" or "coin(@)")
    end
end

local function test(before, after, may_negate)
    if is_c then
        put(before .. " (")
        condition(math.random(0, 2), may_negate)
        put(") " .. after)
    else
        put(nil, before .. " (coin(@)) " .. after)
    end
end

local block

local function branch(depth, loop)
    test("if", is_c and "{" or "then", true)
    block(depth, loop)
    if math.random(2) == 1 then
        put("} else {", "else")
        block(depth, loop)
    end
    put("}", "end if")
end

local function repetition(depth)
    local kind = math.random(3)
    if kind == 1 and is_c then
        put("do {")
        block(depth, "tested")
        test("} while", ";")
    elseif kind == 1 then
        put(nil, "n = pick(@, 4)")
        put(nil, ("do i%d = 1, n"):format(depth))
        block(depth, "counted")
        put(nil, "print '(a)', '|'")
        put(nil, "end do")
    else
        test(is_c and "while" or "do while", is_c and "{" or "")
        block(depth, "tested")
        put("}", "end do")
    end
end

local function selection(depth, loop)
    put("switch (pick(@, 4)) {", "select case (pick(@, 4))")
    for case = 0, 2 do
        if case == 2 and math.random(2) == 1 then
            put("default:", "case default")
        else
            put(("case %d:"):format(case), ("case (%d)"):format(case))
        end
        block(depth, loop)
        put(math.random(2) == 1 and "break;" or "", "")
    end
    put("}", "end select")
end

local function jump(loop)
    local kind = math.random(loop and 6 or 4)
    test("if", is_c and "{" or "then")
    if kind == 1 then
        put("return;", "return")
    elseif kind == 2 then
        put(("goto l%d;"):format(label()), ("go to %d"):format(label()))
    elseif kind == 3 then
        put(("goto *(pick(@, 2) ? &&l%d : &&l%d);"):format(label(), label()),
            ("go to (%d, %d), pick(@, 4)"):format(label(), label()))
    elseif kind == 4 then
        put("again(@);", ("if (pick(@, 3) - 1) %d, %d, %d"):format(label(), label(), label()))
    elseif kind == 5 then
        put("break;", "exit")
    else
        put("", loop == "counted" and "print '(a)', '|'" or "")
        put("continue;", "cycle")
    end
    put("}", "end if")
end

local function place_label()
    put(("l%d:"):format(unplaced[#unplaced]), ("%d continue"):format(unplaced[#unplaced]))
    unplaced[#unplaced] = nil
    work()
end

function block(depth, loop)
    work()
    for _ = 1, math.random(2) do
        local kind = math.random(depth > 0 and 8 or 3)
        if kind == 1 and is_c and #unplaced > 0 then
            place_label()
        elseif kind == 2 then
            jump(loop)
        elseif kind == 3 and is_c then
            test("value =", "&& coin(@);", true)
        elseif kind <= 3 then
            put("work(@);", "if (coin(@)) call again()")
        elseif kind <= 5 then
            branch(depth - 1, loop)
        elseif kind <= 7 then
            repetition(depth - 1)
        else
            selection(depth - 1, loop)
        end
    end
end

local helpers = is_c and [[
#include <stdio.h>
void subject(void);
int state = SEED, fuel, value;
void work(int line) { printf("%d\n", line); }
int pick(int line, int n) { work(line); state = (state * 75 + 74) % 65537; return state / 8 % n; }
int coin(int line) { return pick(line, 8) < 5 && fuel-- > 0; }
void again(int line) { work(line); puts("("); subject(); puts(")"); }
int main(void) { for (int i = 0; i < 12; i++) { fuel = 80; puts("("); subject(); puts(")"); } }
void subject(void) {]] or [[
module helpers
integer :: state = SEED, fuel
contains
integer function pick(line, n)
call work(line); state = mod(state * 75 + 74, 65537); pick = mod(state / 8, n)
end function
logical function coin(line)
coin = pick(line, 8) < 5; fuel = fuel - 1; coin = coin .and. fuel > 0
end function
subroutine work(line)
print '(i0)', line
end subroutine
recursive subroutine again()
print '(a)', '('; call subject(); print '(a)', ')'
end subroutine
end module
program main
use helpers
do i = 1, 12; fuel = 80; call again(); end do
end program
recursive subroutine subject()
use helpers]]
for line in helpers:gsub("SEED", seed):gmatch("[^\n]+") do
    lines[#lines + 1] = line
end
for i = 1, LABELS do
    unplaced[i] = i * 10
end
repeat
    block(2)
    if #unplaced > 0 then
        place_label()
    end
until #unplaced == 0
put("}", "end subroutine")
print(table.concat(lines, "\n"))
