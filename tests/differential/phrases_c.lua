-- The phrases of C and C++; see phrases.lua. Their routines and macros are in data/, and their
-- variables in routine_c.lua.
local c = {}

c.inside = {
  "$D = biased($R);",
  "$D += rounded($R);",
  "part($R, &$X, &$D);",
  "{ double low, high;\npart($R, &low, &high);\n$D = low - high * $X; }",
  "add_at(&x[0], $i, $R);",
  "note($R);\n$D = noted();",
  "total[1] += $R;\n$D = noted();",
  "total[0] += $Z;",
  "total[p] = total[0] * 0.5 + $R;",
  "$D = root_of($R);",
  "$D = clamp($R, $X);",
  "$D = y[wrap($U)];",
  "$D = far_mix($R, $X);",
  "far_part($R, &$X, &$D);",
  "{ double low;\nfar_part($R, &low, &$D);\n$X += low; }",
  "far_add($R);",
  "far_total += $R;\n$D = far_read();",
  "watched = $R;\n$D = far_read();",
  "x[$i] = far_next(&x[$i2 & 15]);",
  "far_scale(&x[$i & 15], 3, 0.5);",
  "$D = TWICE($R) * 0.3;",
  "r1 = $R;\n$D = FIRST($X, r1);",
  "r1 = $R;\nTRACE(out[14], r1);\n$D = r1;",
  "TRACE($X, $D);",
  "SWAP($X, $D);",
  "$D = min($R, $X);",
  "$D = fmax($R, 0.25);",
  "$D = sin($R);",
  "$D = sqrt($R) * $X;",
  "if ($C) $D += $X / sqrt(fabs($R) + 1);",
  "{ double near[3];\nfor (int at = 0; at < 3; at++) near[at] = y[($i & 15) + at] * $X;\n"
    .. "$D = (near[0] + near[2]) / 3 - near[1]; }",
  "{ int from;\nif ($C) from = $i; else from = $i2;\n$D = y[from] * $X / 3; }",
  "{ double rest = fabs($R);\nint halvings = 0;\nwhile (rest > 0.1) {\nrest *= 0.5;\n"
    .. "if (++halvings > 4) break;\n}\n$D = rest; }",
  "{ double chain = $R;\nfor (int at = 0; at < ($U & 7); at++) chain = chain * 0.5 + y[at];\n"
    .. "$D = chain; }",
  "x[($i & 15) + LAG] = x[($i & 15) + 1] * 0.5 + LAG;",
  "{ int at = $U & 15;\nassert(at >= 0);\n$D = y[at]; }",
  "assert((out[14] += 1) != -1);",
  "#ifdef EXTRA\n$D = $R;\n#endif",
  "#ifndef NDEBUG\n$D = $R;\n#else\n$X = $R2;\n#endif",
  "#ifdef _OPENMP\n$D += $R;\n#endif",
  "#pragma omp atomic\nout[14] += 0.5;",
  "#pragma omp critical\n{ out[14] = out[14] * 0.5 + $R; }",
  "*(word *)&$X &= ~0xffffffL;\n$D += $X2;",
  "((unsigned char *)&$U)[0] ^= 5;\n$D += $U2;",
  "points[$i].along += $R;\n$D = points[$i2].along + points[$i].across;",
  "points[$i].across = $R;\npoints[$i2].hits++;",
  "points[$i] = points[$i2];",
  "points[$i] = moved(points[$i2], $R);",
  "{ struct point own = points[$i];\nown = moved(own, own.along);\nown.along += $R;\n"
    .. "points[$i2] = own;\n$D = own.across; }",
  "{ struct point own = {$R, 2, 3};\n$D = moved(own, $X).along + own.hits; }",
  "assert($U == $U && n >= 0);\n$D += $R;",
  "#if defined EXTRA && LAG > 1\n$X = $R;\n#elif !defined NDEBUG\n$D += $R2;\n#endif",
  "{ double *cell = &$D;\n*cell = *cell * 0.5 + $R; }",
  "switch ($U & 3) {\ncase 0: $D = $R; break;\ncase 1: $X += 1;\ndefault: $X2 *= 0.5;\n}",
  "$D = $X = $R;",
  "$D = $C ? $Z : $U;",
  "$D = (float)$R + (unsigned char)$U;",
  "$D = $R + 0.0;\n$X = $R2 * 0;",
  "if (!($X < $R)) $D = 0.0 - $X;",
  "if ($X != $X) $X = 0;",
  "if (p < 2) $U = ($U2 + 2147480000 * p) % 1009;",
}

c.nests = {
  "{ double *from = &y[0], *to = &x[1];\nfor (int j = 0; j < m; j++) {\n"
    .. "  for (int i = 1; i < n; i++)\n    to[i] = from[i - 1] * 0.5 + $R;\n"
    .. "  double *spare = from;\n  from = to;\n  to = spare;\n  out[12] += from[0];\n}\n"
    .. "out[13] = to[0]; }",
  "for (int j = 0; j < m; j++)\n  for (int i = 0; i < n; i++) {\n"
    .. "    points[i].along += points[i + 1].across * $R;\n    $D += points[i].hits;\n  }",
  "for (int j = 0; j < m; j++) {\n  for (int i = 0; i < n; i++)\n"
    .. "    if (points[i].across > $X) points[i].across *= 0.5;\n  for (int i = 1; i < n; i++)\n"
    .. "    points[i].along = points[i - 1].across + $R;\n}",
  "{ struct point sum = points[0];\nfor (int i = 0; i < n; i++)\n  sum = moved(sum, $R);\n"
    .. "points[2] = sum; }",
  "for (int j = 0; j < m; j++)\n  for (int i = 0; i < n; i++) {\n#ifdef EXTRA\n    $X += $R;\n"
    .. "#endif\n    grid[i][j] += $R2;\n  }",
  "#pragma omp parallel for\nfor (int i = 0; i < n; i++)\n  for (int j = 0; j < m; j++)\n"
    .. "    grid[i][j + 1] = grid[i][j] * 0.5 + $R;",
  "#pragma omp parallel for\nfor (int i = 0; i < n; i++) {\n  double sum = 0;\n"
    .. "  for (int j = 0; j < m; j++)\n    sum += $R;\n  grid[i][0] = sum;\n}",
  "#pragma omp parallel for private(j, r2)\nfor (i = 0; i < n; i++)\n"
    .. "  for (j = 0; j < m; j++) {\n    r2 = $R;\n    grid[i][j] = r2 * r2;\n  }\ni = j = r2 = 0;",
  "#pragma omp parallel\n{\n#pragma omp for\nfor (int i = 0; i < n; i++)\n"
    .. "  for (int j = 0; j < m; j++)\n    grid[i][j] += $R;\n}",
  "#pragma omp parallel for collapse(2) private(r2)\nfor (j = 0; j < m; j++)\n"
    .. "  for (i = 0; i < n; i++) {\n    r2 = $R;\n    grid[i][j] += r2;\n  }\ni = j = r2 = 0;",
  "#pragma omp parallel\n{\n#pragma omp for\nfor (int j = 0; j < m; j++)\n"
    .. "  for (int i = 0; i < n; i++)\n    grid[i][j] += $R;\n#pragma omp for nowait\n"
    .. "for (int i = 0; i < n; i++)\n  for (int j = 0; j < m; j++)\n"
    .. "    grid[i][j + 1] += grid[i][j];\n}",
  "for (int i = 0; i < n; i++)\n#pragma omp simd\n  for (int j = 0; j < m; j++)\n"
    .. "    grid[i + 1][j] = grid[i][j + 1] + $R;",
  "#ifdef EXTRA\n#pragma omp parallel for\n#endif\nfor (int i = 0; i < n; i++)\n"
    .. "  for (int j = 0; j < m; j++)\n    grid[i][j] = $R;",
  "#pragma GCC unroll 2\nfor (int i = 0; i < n; i++)\n  for (int j = 0; j < m; j++)\n    $A += $R;",
  "{ double *from = &y[0], *to = &x[1];\nfor (int i = 0; i < n; i++)\n  *to++ = *from++ + $R;\n"
    .. "out[13] = to - &x[0]; }",
  "for (int i = 0; i < n; i += LAG)\n  $D += $R;",
  "for (int i = 0; i < 3; i++)\n  $D += $R;",
  "{ int swings[4] = {1500000000, 1500000000, -5, p}, sum = -2000000000;\n"
    .. "for (int i = 0; i < 4; i++)\n  sum += swings[i];\nout[13] = sum; }",
  "for (int i = 2147483647 - n; i < 2147483647; i++)\n  x[i - (2147483647 - n)] += i % 5;",
  "for (unsigned char i = 0; i < n; i++)\n  $D += $R;",
}

c.after = {
  "#ifdef EXTRA\nout[13] = $S;\n#endif",
  "#ifndef EXTRA\nout[13] = $S;\n#endif",
  "#ifdef _OPENMP\nout[13] = $S;\n#endif",
  "TRACE(out[13], $S);",
  "assert((out[13] = $S, 1));",
  "#pragma omp parallel for schedule(static, 1 + ($N & 3))\n"
    .. "for (int turn = 0; turn < 9; turn++) {\n#pragma omp critical\n"
    .. "  out[13] = out[13] * 0.5 + turn;\n}",
  "{ char sized[1 + ($N & 7)];\nout[13] = sizeof sized; }",
}

c.around = {
  { "#pragma omp parallel\n#pragma omp single\n{", "}" },
  { "#pragma omp parallel\n{\n#pragma omp master\n{", "}\n}" },
  { "#ifndef EXTRA", "#endif" },
  { "do {", "} while (0);" },
}

local cpp = {
  inside = {
    "$D = num::weighed($R);",
    "$D = other::through($R);",
    "num::weigh($R, $D);",
    "$D = num::weight($Z) + weight($U);",
    "{ using namespace num;\nr1 = $Z;\n$D = weight(r1) + weight($Z2); }",
    "{ using num::weight;\nf = $R;\n$D = weight(f); }",
    "r1 = $Z;\n$D = squared(r1);",
    "$D = squared($Z) + squared($X) + scaled<3>($R);",
    "$D = shifted($R) * shifted($X, 0.5);",
    "average($D, $X);",
    "average($X, $R);",
    "larger($X, $D) *= 0.5;",
    "{ double &cell = $D;\ncell = cell * 0.5 + $R;\n$X += cell; }",
    "{ const double &seen = $X;\n$X2 = $R;\n$D += seen; }",
    "{ const double &copy = $Z;\n$Z = $R;\n$D += copy; }",
    "{ auto held = $Z;\nheld += $R;\n$D = held; }",
    "{ decltype(f) held = $R;\n$D = held; }",
    "$D = (std::max<double>)($X, $R);",
    "$D = (std::min)($X, $X2);",
    "pairs[$i] = pairs[$i2] * $R + pairs[$i];",
    "pairs[$i] += pairs[$i2];\n$D = pairs[$i].norm();",
    "{ Pair own = pairs[$i] * $R;\nown += own;\npairs[$i2] = own + pairs[$i];\n$D = own.im; }",
    "{ const Pair own = $C ? pairs[$i] : Pair{$R, 1};\n$D = (own + pairs[$i2]).norm(); }",
    "{ const Pair &own = pairs[$i] + pairs[$i2];\npairs[$i].re += 1;\n$D = own.re; }",
    "std::swap(pairs[$i], pairs[$i2]);",
    "std::swap($X, $D);",
    "pairs[$i].re = pairs[$i2].im + $R;",
    "buffer.data[$i] = buffer.small[$i] * 0.5 + $R;",
    "tally.add($R);\n$D = out[14];",
    "{ Tally brief(out[14]);\n$D += out[14]; }",
    "{ auto twice = [&](double by) { return $X * by; };\n$D = twice(2); }",
    "$D = static_cast<float>($R) + double($U) / 3;",
  },
  nests = {
    "for (auto &cell : exact)\n  cell = cell * 0.5 + $R;",
    "for (double cell : exact)\n  s += cell * $R;\nout[13] = s;",
    "for (auto &line : lower)\n  for (auto &cell : line)\n    cell *= $X;",
    "for (auto it = exact.begin(); it != exact.end(); ++it)\n  *it += $R;",
    "for (int i = 0; i < exact.size(); i++)\n  exact[i] += $R;",
    "for (size_t i = 1; i < exact.size(); ++i)\n  exact[i] = exact[i - 1] * 0.5 + $R;",
    "for (int i = 0; i < n; i++)\n  $D += exact[0] * exact[i];",
    "for (int i = 0; i < m; i++)\n  if (i < n)\n    $D += exact[i] + exact[n - 1];",
    "for (int i = 0; i < n; i++)\n  for (int j = 0; j <= i; j++)\n    $X += lower[i][j];",
    "for (int i = 0; i < n; i++)\n  for (int j = 0; j < i; j++)\n"
      .. "    lower[i][j] += lower[i - 1][j] * exact[j];",
    "for (auto &pair : pairs)\n  pair.re += pair.im * $R;",
  },
  after = {
    "out[13] = [&] { return $S; }();",
    "out[13] = [=] { return $S; }();",
    "{ const auto &seen = $S;\nout[13] = seen; }",
  },
  around = {
    { "try {", "} catch (...) {\n}" },
    { "{ using namespace other;", "}" },
    { "[&] {", "}();" },
  },
}

-- C++ has C's phrases too, and its own twice as often.
for name, list in pairs(cpp) do
  table.move(list, 1, #list, #list + 1)
  table.move(c[name], 1, #c[name], #list + 1, list)
end

for _, text in ipairs({
  "q[$i] = q[$i2] * $R + q[$i] * q[$i2];",
  "q[$i] += $R;\n$D = __real__ q[$i2];",
}) do
  table.insert(c.inside, text)
end

return { c = c, cpp = cpp }
