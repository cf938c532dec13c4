-- Random MATLAB code over the variables of data.lua. A template's <name> is replaced by a choice
-- from the rule of that name, a flat list of weights and templates.
local dice = require("dice")
local kernels = {}

local rules = {}

-- Scalars. <k> is a counter, and <t> a temporary, if the template around has assigned to it.
rules.at = {
  20, "<k>", 3, "<k> + 1", 1, "<k> + 2", 2, "p(<k>)", 1, "n + 1 - <k>", 1, "end + 1 - <k>", 1, "c",
  1, "2",
}
rules.number = { 3, "2", 2, "0", 2, "1", 1, "3", 1, "-1", 2, "0.5", 1, "-0", 1, "<rare>" }
rules.rare = {
  1, "NaN", 1, "Inf", 1, "pi", 1, "true", 1, "'a'", 1, "3e9", 1, "numel(x)", 1, "max(y)", 1, "rand",
}
rules.leaf = {
  10, "x(<at>)", 6, "y(<at>)", 3, "A(<at>, <at>)", 1, "B(<k>, <k>)", 3, "<k>", 3, "a", 2, "b",
  4, "<number>", 4, "<t>",
}
rules.unary = {}
for name in ([[abs abs sqrt sqrt floor round fix ceil sign exp log sin cos tanh double real imag
  acos log1p log2 gamma erf atanh single int8 uint8 int64 isnan logical expm1 asin acosh
  log10]]):gmatch("%S+") do
  table.move({ 1, name }, 1, 2, #rules.unary + 1, rules.unary)
end
rules.binary = {
  4, "max", 4, "min", 2, "mod", 2, "rem", 1, "hypot", 1, "atan2", 1, "bitand", 1, "xor",
}
rules.operator = { 4, "+", 3, "-", 4, "*", 2, "/", 1, ".*", 1, "\\" }
rules.exponent = {
  4, "2", 1, "3", 1, "-1", 1, "0.5", 1, "4", 2, "<k>", 2, "<leaf>", 1, "floor(<leaf>)",
}
rules.value = {
  12, "<leaf>", 8, "(<value> <operator> <value>)", 4, "<unary>(<value>)",
  3, "<binary>(<value>, <value>)", 2, "(<value>) ^ <exponent>", 1, "-(<value>)", 2, "(<test>)",
  2, "<reduction>",
}
rules.compare = { 3, ">", 2, "<", 1, ">=", 1, "<=", 1, "==", 1, "~=" }
rules.test = {
  5, "<leaf> <compare> <leaf>", 5, "<value> <compare> <leaf>", 4, "x(<k>) > 0", 2, "isnan(<leaf>)",
  1, "~isfinite(<leaf>)", 2, "mod(<k>, 2) == 0", 2, "(<test>) && (<test>)",
  1, "(<test>) || (<test>)", 1, "(<test>) & (<test>)", 1, "~(<test>)", 1, "<leaf>",
}
rules.stored = {
  6, "<value>", 2, "<test>", 1, "<number>", 1, "<unary>(<leaf>)", 1, "<binary>(<leaf>, <leaf>)",
}

-- Vectors inside an iteration.
rules.row = {
  6, "A(<k>, :)", 2, "B(p(<k>), :)", 2, "A(:, <k>).'", 3, "(<row> <each> <row>)",
  2, "(<row> * <leaf>)", 1, "abs(<row>)", 1, "<row> .^ 2", 2, "(<row> > <number>)",
  1, "(<row> - y)",
  1, "A(c, [<at>, p(<k>)])", 1, "y([<k>, <at>])",
}
rules.each = { 1, "+", 1, "-", 1, ".*", 1, "./" }
rules.vector = {
  6, "<row>", 2, "x(<k>:<k> + 2)", 2, "A(:, <k>)", 2, "A(<k>, 1:m)", 1, "[<leaf>, <leaf>]",
  1, "[<leaf>; <leaf>; <leaf>]", 2, "x([<at>; p(<k>)])", 1, "B([<k>, <k> + 1], <at>)",
}
rules.reducer = {
  2, "sum", 1, "mean", 1, "prod", 2, "norm", 2, "max", 2, "min", 1, "any", 1, "all",
}
rules.reduction = { 1, "<reducer>(<vector>)" }

-- Bodies of loops.
rules.fold = {
  4, "s = s + <value>;", 1, "s = s - <value> + <value>;", 1, "s *= <value>;",
  2, "s = max(s, <value>);", 1, "s = min(<value>, s);", 2, "L = [L, <stored>];",
  1, "L = [L; <stored>];", 2, "L(end + 1) = <stored>;", 2, "u(p(<k>)) = u(p(<k>)) + <value>;",
  1, "u(2) = u(2) + <value>;", 1, "if x(<k>) <compare> s\ns = x(<k>);\nwhere = <k>;\nend",
  1, "s = s + <value>;\nu(<k>) = s;", 2, "s = s + <vector>;", 1, "y = y - <row>;",
}
rules.statement = {
  10, "r(<at>) = <stored>;", 3, "u(<k>) = <stored>;", 4, "R(<k>, <k>) = <stored>;",
  2, "R(<at>, <at>) = <stored>;", 2, "r(<k>) = r(<at>) <operator> <value>;",
  1, "x(<at>) = <stored>;", 1, "A(<at>, <at>) = <stored>;", 1, "R(<k>, :) = <row>;",
  1, "R(:, <k>) = (<row>).';", 6, "<fold>", 4, "if <test>\n<statement>\nend",
  2, "if <test>\n<statement>\nelse\n<statement>\nend",
  3, "if <test>\nr(<k>) = <stored>;\nelse\nr(<k>) = <stored>;\nend",
  1, "if <test>\nseen = <stored>;\nend", 1, "if <test>\ncontinue;\nend\n<statement>",
  1, "w = <value>;\nh = 0;\nwhile w > 1 && h < 4\nw = w / 2;\nh = h + 1;\nend\nu(<k>) = w + h;",
  1, "w = <leaf>;\nfor q = 1:m\nw = w * <leaf> + A(q, <k>);\nend\nu(<k>) = w;",
  1, "for q = 1:m\nif A(q, <k>) > 0\nR(q, <k>) = <stored>;\nend\nend",
  1, "if <test>\nR(<k>, <at>) = <stored>;\nelse\nR(<at>, <k>) = <stored>;\nend",
  1, "r(<k>) = <stored>;\nif <test>\nr(<k>) = <stored>;\nend",
  1, "r(2 * <k>) = <stored>;\nr(2 * <k> - 1) = <stored>;",
  1, "if <test>\nw = <stored>;\nelse\nw = <stored>;\nend\nu(<k>) = w;",
  1, "v = <row>;\nu(<k>) = <reducer>(v);",
}
rules.factor = { 3, "a", 2, "0.9", 1, "<number>", 1, "(1 - b)", 1, "<leaf>" }
rules.earlier = { 5, "i - 1", 1, "i + 1", 1, "i - 2", 1, "i" }
rules.recurrence = {
  3, "r(i) = r(<earlier>) + <value>;", 3, "x(i) = <factor> * x(<earlier>) + <value>;",
  2, "r(i) = <value> + r(<earlier>) * <factor>;", 1, "u(i + 1) = u(i) - <value>;",
  1, "r(i) = <value> * r(<earlier>);", 1, "R(2, i) = <factor> * R(2, <earlier>) - <value>;",
  1, "A(i, c) = A(<earlier>, c) + A(i, c);", 3, "s = <factor> * s + <value>;\nu(i) = s;",
  1, "if <test>\ns = s * <factor> - <value>;\nend", 1, "r = a;\nr(i) = r(i - 1) + 1;",
}
rules.beside = { 4, "", 2, "<statement>", 1, "w = r(<at>) + x(<at>);\nT(i) = w;" }
rules.reach = { 3, "1", 2, "m", 1, "2", 1, "0", 1, "a", 1, "c" }
rules.low = { 4, "max(<k> - <reach>, 1)", 2, "max(c, <k> - <reach>)", 1, "<k>", 1, "max(<k>, a)" }
rules.high = { 4, "min(<k> + <reach>, n)", 2, "min(m, <k> + 1)", 1, "<k> + 2", 1, "min(<k>, b)" }
rules.gather = {
  4, "w = w + x(v) * <leaf>;", 2, "if x(v) > w\nw = x(v);\nend", 1, "s = s + y(v);",
  1, "r(v) = <stored>;", 1, "if v == <k>\ncontinue;\nend\nw = w * A(v, <k>);", 1, "v = 2;",
}
rules.member = {
  6, "T.r(<at>) = T.x(<at>) * <value>;", 3, "T.r(i) = T.r(<at>) + <stored>;",
  2, "T.in.s = T.in.s + <value>;", 1, "T.in.s = <stored>;\nu(i) = T.in.s;",
  1, "if <test>\nT.in.s = <stored>;\nend", 1, "T.new(i) = <stored>;", 1, "u(i) = numel(T.r);",
  1, "T.r(end + 1) = <stored>;", 1, "seen = T;", 1, "T.in = <leaf>;", 1, "T(1).x(i) = 0;",
  1, "T.x(i + 1) = a * T.x(i) + sqrt(<leaf>);", 2, "<statement>",
}
rules.near = {
  4, "A(i - 1, j)", 2, "A(i - 1, j - 1)", 2, "A(i + 1, j)", 2, "A(i, j + 1)", 1, "A(i, j)",
  1, "A(i - 1, j + 1)", 1, "A(j, i)", 3, "<leaf>",
}
rules.wave = {
  4, "A(i, j) = (A(i, j - 1) <operator> <near>) <operator> <near>;",
  3, "A(i, j) = <binary>(A(i, j - 1) * 0, <binary>(<near>, <near>));",
  2, "t = <near> ^ <exponent>;\nA(i, j) = <unary>(A(i, j - 1)) + t * <near>;",
  2, "if <test>\nA(i, j) = <near>;\nelse\nA(i, j) = A(i, j - 1) + <near>;\nend",
  1, "w = <near>;\nif A(i, j - 1) > w\nw = <near>;\nend\nA(i, j) = w;\nR(i, j) = <stored>;",
}
rules.call = {
  3, "r(i) = own(<leaf>, x, <value>);", 2, "r(i) = <leaf> * own(<value>, y, a) + own(i, x, b);",
  3, "[w, u(i)] = own(<leaf>, x, <leaf>);", 1, "[~, w] = own(w, x, a);",
  1, "t = <leaf>;\n[t, w] = own(t, y, t);\nu(i) = t - w;", 1, "[w, u(w)] = own(i, x, 1);",
  2, "if <test>\ns = s + own(<leaf>, x, <leaf>);\nend",
}
rules.inner = {
  3, "a", 3, "b", 1, "x(2)", 1, "x(end)", 1, "<number>", 3, "(<inner> <operator> <inner>)",
  2, "<unary>(<inner>)", 1, "<binary>(<inner>, <inner>)",
}
rules.step = {
  3, "v = <inner>;", 2, "a = <inner>;", 3, "if <inner> <compare> <inner>\n<step>\nend",
  1, "b += 1;",
  2, "if a > b\nv = <inner>;\nelse\nw = a > 0;\nend",
  1, "if b > 0\nreturn;\nend", 1, "w = v;",
}
rules.start = { 5, "v = a;\nw = <inner>;", 1, "w = b;" }
rules.body = { 6, "<statement>", 3, "t = <stored>;\n<statement>", 2, "<statement>\n<statement>" }
rules.range = { 14, "1:n", 2, "2:n", 2, "n:-1:1", 1, "1:8", 1, "1:2:n", 1, "1:numel(x) - 2" }

-- Statements on slices.
rules.span = {
  5, "1:n", 4, "(2:n + 1) - 1", 2, "(1:n) + 1", 1, "c + (1:n)", 1, "n:-1:1", 1, "(n:-1:1) + m - 2",
}
rules.slice = { 3, "x(<span>)", 2, "y(<span>)", 2, "x(1:n)" }
rules.entire = { 3, "x(1:whole)", 1, "x(1:end)", 1, "x(1:numel(x))", 1, "y(1:whole)", 1, "x" }
rules.square = { 4, "A(1:whole, 1:whole)", 2, "A(:, 1:end)", 1, "B(1:whole, :)", 1, "A", 1, "B" }
for name, leaf in pairs({ slices = "<slice>", entires = "<entire>", squares = "<square>" }) do
  local inner = "<" .. name .. ">"
  rules[name] = {
    8, leaf, 5, "(" .. inner .. " <each> " .. inner .. ")", 2, "(" .. inner .. " * <scale>)",
    1, "<unary>(" .. inner .. ")", 1, "-(" .. inner .. ")",
  }
end
rules.scale = { 1, "a", 1, "0.1", 1, "Inf", 1, "-1" }
rules.algebra = {
  2, "<squares>", 1, "<square> \\ y(:)", 1, "<square>' * <square>", 1, "<square> * <square>'",
  1, "inv(<square>)", 1, "<square> * <square>", 1, "<reducer>(<square>)", 1, "<square> ^ 2",
}
rules.invariant = {
  2, "<algebra>", 2, "<slices>", 2, "a <operator> b", 1, "<unary>(a)", 1, "<reducer>(x)",
  1, "A' * y(:)",
}
rules.look = {
  3, "", 1, "seen = r(<k>);",
  1, "seen = [seen, size(r([1; 1]))];",
  1, "seen = sum(r(1:<k>));", 2, "seen = [seen, numel(r(c))];",
  1, "seen = [seen, r(end)];", 1, "q = c;\nseen = [seen, numel(r(q))];",
  1, "seen = [seen, numel(r(':'))];", 1, "seen = [seen, size(r)];",
}
rules.growth = {
  4, "r(<k>) = <stored>;\n<look>", 2, "R(:, <k>) = (<row>).';", 1, "R(<k>, :) = <vector>;",
  2, "L = [L, <stored>];", 1, "L = [L; <vector>];", 1, "if <test>\nL = [L, <vector>];\nend",
  1, "L = [L, x(1:mod(<k>, 3))];",
}

local kinds = {
  36, { passes = "vectorize", code = "for i = <range>\n<body>\nend" },
  8, { passes = "vectorize", code = "for i = 2:n\n<beside>\n<recurrence>\n<beside>\nend" },
  2, { passes = "vectorize", code = "for i = <range>\n<recurrence>\nend" },
  5, {
    passes = "vectorize",
    code = "for i = <range>\nw = 0;\nfor v = <low>:<high>\n<gather>\nend\nu(i) = w;\nend",
  },
  2, {
    passes = "vectorize", counters = { "i", "j" },
    code = "for i = 1:n\nfor j = 1:m\nw = 0;\nfor v = <low>:<high>\n<gather>\nend\n"
      .. "R(i, j) = w;\nend\nend",
  },
  7, {
    passes = "vectorize", code = "w = 1;\nfor i = <range>\n<call>\nend",
    callee = "function [v, w] = own(a, x, b)\n<start>\n<step>\n<step>\nend\n",
  },
  6, {
    passes = "vectorize", counters = { "i", "j" },
    code = "for i = 2:n + 1\nfor j = 2:n + 1\n<wave>\n<beside>\nend\nend",
  },
  7, {
    passes = "vectorize",
    code = "T.r = y;\nT.x = x;\nT.in.s = s;\nfor i = <range>\n<member>\n<member>\nend",
  },
  5, { passes = "vectorize", code = "for i = <range>\nr(i) = <reduction>;\nend" },
  2, { passes = "vectorize", code = "for i = <range>\nT(i) = <tester>(<vector>);\nend" },
  3, {
    passes = "vectorize",
    code = "for i = <range>\nif x(i) > 0\nT(i) = <either>;\nelse\nT(i) = <either>;\nend\nend",
  },
  10, {
    passes = "vectorize", counters = { "i", "j" },
    code = "for i = <range>\nfor j = 1:m\n<body>\nend\nend",
  },
  2, {
    passes = "vectorize", counters = { "i", "j", "k" },
    code = "for i = 1:m\nfor j = 1:3\nfor k = 2:4\n"
      .. "T(<k>, <k>, <k>) = <value>;\n<statement>\nend\nend\nend",
  },
  2, {
    passes = "vectorize",
    code = "f = @(z) z * a - b;\n<rebind>\nfor i = <range>\nr(i) = f(<value>);\nend",
  },
  1, {
    passes = "vectorize",
    code = "for i = 3e9:3e9 + 8\nL(end + 1) = (<number>) ^ i + (-1) ^ (i + 1);\nend",
  },
  5, {
    passes = "vectorize,preallocate,hoist,simplify-range,reuse-slice,drop-slice",
    code = "for step = 1:2\nw = <invariant>;\nfor i = <range>\n<body>\nend\n<change>\nend\n"
      .. "for i = 1:n\n<body>\nend",
  },
  10, { passes = "preallocate", code = "seen = [];\n<empty>\nfor i = <range>\n<growth>\nend" },
  8, { passes = "hoist", code = "for i = <range>\nw = (<invariant>) * <leaf>;\n<change>\nend" },
  2, {
    passes = "hoist",
    code = "i = 1;\nwhile i < m\nw = (<invariant>) + i;\n<change>\ni++;\nend",
  },
  6, { passes = "simplify-range", code = "<into> = <slices> <each> x((2:n + 1) - 1);" },
  1, { passes = "simplify-range", code = "w = A(<span>, <span>) * <scale>;" },
  4, { passes = "drop-slice", code = "w = <entires>;" },
  4, { passes = "drop-slice", code = "w = <algebra>;\nv = w \\ ones(rows(w), 1);" },
  3, { passes = "reuse-slice", code = "w = x(1:n) <each> <slices> <each> x(1:n);" },
  2, { passes = "reuse-slice", code = "w = (<algebra>) + A(:, 1:end) .* A(:, 1:end);" },
  5, { passes = "repack", code = "w = <slice> <each> <slices> <each> <slice>;" },
}
rules.tester = { 2, "all", 1, "any" }
rules.either = { 1, "y(i) > 0", 1, "<leaf>" }
rules.rebind = { 3, "", 1, "a = a + 1;", 1, "if b > 0\nf = @(z) -z;\nend" }
rules.change = {
  3, "", 1, "a = a + 1;", 1, "x(2) = w(1);", 1, "A = A.';", 1, "if b > 0\nbreak;\nend",
}
rules.empty = { 1, "", 2, "r = [];\nR = [];" }
rules.into = { 2, "w", 1, "r(<span>)" }

-- Each case has a favourite template in some rules, so that rare ones meet. Beyond a depth every
-- rule takes its first template, which leads to an end.
local function template_of(name, scope, depth)
  local rule = rules[name]
  if scope.favourites[name] == nil then
    scope.favourites[name] = dice.chance(35) and rule[2 * math.random(#rule // 2)]
  end
  if depth > scope.deepest then
    return rule[2]
  end
  return dice.chance(70) and scope.favourites[name] or dice.weighted(rule)
end

local function expand(template, scope, depth)
  return (template:gsub("[^\n]+", function(line)
    line = line:gsub("<(%l+)>", function(name)
      if name == "k" then
        return dice.pick(scope.counters)
      elseif name == "t" then
        return scope.has_temporary and "t" or "a"
      end
      return expand(template_of(name, scope, depth), scope, depth + 1)
    end)
    scope.has_temporary = scope.has_temporary or line:find("^t = ") ~= nil
    return line
  end))
end

-- Returns the code, the passes to try on it, and the text of a function `own` if it calls one.
function kernels.choose()
  local kind = dice.weighted(kinds)
  local counters = kind.counters or { "i" }
  local scope = { counters = counters, favourites = {}, deepest = math.random(4, 6) }
  return expand(kind.code, scope, 0) .. "\n", kind.passes,
    kind.callee and expand(kind.callee, scope, 0)
end

return kernels
