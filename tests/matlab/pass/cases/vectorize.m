% Every loop here is vectorized, and leaves the same class, size and bits.
% run: apply --passes vectorize
% expect: fired vectorize 28
1;
function show(varargin)
  for v = varargin
    x = full(double(v{1}(:)));
    printf("%s %s %s\n", class(v{1}), mat2str(size(v{1})), hash("md5", num2hex([real(x); imag(x); 0])(:).'));
  end
end
rand('state', 1); randn('state', 2);
n = 12; m = 9;
x = randn(1, 3000); y = randn(3000, 1); A = randn(n, m); B = randn(m, n); C = randn(n, m, 4);

for k = 1:3000, t = x(k)^3 / y(k)^2; r(k) = t + x(k)^-1; end
show(r, t, k);
c = zeros(5, 1);
for k = 20:-2:2, c(k) = max(-0 * k, 0) + min(x(k), y(k)); end
show(c, k);
for i = 2:n-1
  for j = 2:m-1
    G(i, j) = A(i-1, j) + B(j+1, i) * x(j) - y(i) + C(i, j, 2);
  end
end
show(G, i, j);
for k = 1:4, for j = 1:m, for i = 1:n, D(j, k, i) = C(i, j, k) + i; end, end, end
show(D, i, j, k);
P = zeros(n);
for i = 1:n, for j = 1:n, for k = 1:m, P(i, j) += A(i, k) * B(k, j); end, end, end
show(P, i, j, k);
for i = 1:n
  for j = 1:n
    s = 0;
    for k = 1:m, s = s + (A(i, k) - A(j, k))^2; end
    Q(i, j) = sqrt(s) + 1;
  end
end
show(Q, s, k);
u = uint8(200 + (1:50));
for k = 1:50, u(k) = u(k) + 30 - k; end
w = int8(1:40);
for k = 1:40, v(k) = w(k) * 7 / 2; end
show(u, v);
s = 1; p = 1; hi = -Inf;
for k = 1:3000, s = s + x(k) - y(k); p *= 1 + x(k) / 99; hi = max(hi, y(k)); end
show(s, p, hi);
s = 0;
for i = 1:n, for j = 1:m, s = s + A(i, j) * j; end, end
for k = 1:50, s = s + x(k); z(k) = s; end
show(s, z);
count = 0; kept = []; list = []; tail = [];
for k = 1:200
  if k > 1 && x(k-1) > 0
    d = x(k) * 2; count = count + 1; kept(count) = d;
  elseif y(k) > 0 || k == 200 || y(k+1) > 1
    list = [list, k];
  else
    tail(end+1) = x(k);
  end
end
show(d, count, kept, list, tail, k);
M = zeros(n, m); hits = 0;
for i = 1:n
  for j = 1:m
    if i == 1 || A(i-1, j) < 0, continue; end
    M(i, j) = max(A(i, j), B(j, i));
    hits++;
  end
end
show(M, hits, i, j);
best = Inf; where = 0;
for k = 1:500
  if abs(x(k)) < best, best = abs(x(k)); where = k; end
end
show(best, where);
for k = 1:40
  q = k; steps = 0;
  while q ~= 1
    if mod(q, 2), q = 3 * q + 1; else, q = q / 2; end
    steps = steps + 1;
  end
  lengths(k) = steps;
end
show(lengths, q, steps);
inside = 0;
for k = 1:100
  a = rand; b = rand();
  if a^2 + b^2 <= 1, inside = inside + 1; end
end
for k = 1:30
  level = 1;
  for day = 1:5, level = level * exp(0.1 * randn); end
  paths(k) = level;
end
show(inside, a, b, paths, rand, randn);
h = zeros(1, 10);
for k = 1:300, bin = min(floor(abs(x(k)) * 3) + 1, 10); h(bin) = h(bin) + y(k); end
show(h, bin);
for k = 1:20, root = sqrt(1 - (k / 20)^2); real_ones(k) = 1 / (root + 1); end
for k = 1:20, root = sqrt(x(k)); complex_ones(k) = 1 / (root + 1); end
show(real_ones, complex_ones, root);
for k = 1:99, x(k) = x(k + 1) - y(end - k); end
for k = 1:m, diagonal(k) = A(k, k) > 0; end
show(x, diagonal);
S = zeros(n);
for i = 1:n, for j = i:n, S(i, j) = x(i) * y(j); S(j, i) = S(i, j); end, end
show(S, i, j);
for i = 2:n, for j = 1:i-1, y(i) = y(i) - S(i, j) * y(j); end, end
show(y, j);
options.scale = 3;
for i = 1:size(A, 1), for j = 1:size(A, 2), A(i, j) = A(i, j) * options.scale; end, end
for i = 1:n, for j = 1:m, flat((i - 1) * m + j) = A(i, j); end, end
show(A, flat);
for k = 1:30, if y(k) > 0, roots(k) = 2 * sqrt(y(k)); end, end
show(roots);
for k = 1:20, s = 0; for j = 1:3, t = s - (k > 9); s = t; end, logs(k) = log1p(t) < 0.5; end
show(logs);
