% Loops over rows, columns and windows, and through the user's own functions, keep every bit.
% run: apply --passes vectorize
% expect: fired vectorize 16
% expect: remark 'A(i, :) * w' would be added up in another order
% expect: remark 'S(:, i)' may be the 'S(i, :)' that another iteration writes
% expect: remark 'S(i - 1, :)' may be the 'S(i, :)' that another iteration writes
% expect: remark 'f(k)' may have side effects, or has captured
1;
function show(varargin)
  for v = varargin
    x = double(v{1}(:));
    printf("%s %s %s\n", class(v{1}), mat2str(size(v{1})), hash("md5", num2hex([real(x); imag(x); 0])(:).'));
  end
end
function y = bell(x, width)
  z = x / width;
  y = exp(-z^2 / 2) / (width * sqrt(2 * pi));
end
function y = noisy(x)
  r = rand();
  y = x + r - r / 2;
end
rand('state', 1); randn('state', 2);
n = 40; A = randn(n, 37); P = randn(n, 3); c = randn(1, 3); s = randn(500, 1); w = ones(37, 1);

for i = 1:n, a(i) = sum(A(i, :) .^ 2) + mean(abs(A(i, 2:9))) - prod(A(i, 1:4) + 1); end
for j = 1:37, b(j) = max(A(:, j)) - min(A(:, j)' * 2) + any(A(:, j) > 2) + all(A(2:end, j) < 2); end
D = zeros(n);
for i = 1:n, for j = 1:n, D(i, j) = norm(P(i, :) - P(j, :)); end, end
for t = 7:500, m(t) = mean(s(t - 6:t)) + sqrt(sum(s(t - 2:t) .^ 2)); end
show(a, b, D, m, i, j, t);

for i = 1:n, A(i, :) = A(i, :) / norm(A(i, :)); end
for j = 1:37, B(:, j) = A(:, j) .^ 3 - A(1, j); end
for i = 1:n, p = [P(i, 1); i; 2]; Q(i, :) = p / 3; end
show(A, B, Q, p);

labels = zeros(n, 1);
for i = 1:n
  best = inf;
  for k = 1:3
    d = sum((P(i, :) - P(k + 4, :) - c) .^ 2);
    if d < best, best = d; labels(i) = k; end
  end
end
F = zeros(n, 3);
for i = 1:n
  pull = zeros(1, 3);
  for j = 1:n
    if j ~= i
      gap = P(j, :) - P(i, :);
      pull = pull + gap / norm(gap)^3;
    end
  end
  F(i, :) = pull;
end
for i = 1:n, if i == 17, only = P(i, :)'; up = only > 0; F(i, :) = only .* up; end, end
show(labels, best, d, F, gap, pull, only, up);

% One column is a scalar in each iteration, and a column beside a row makes a matrix: the guards fail.
thin = A(:, 1); across = c';
for i = 1:n, e(i) = sum(thin(i, :) .^ 2); end
for i = 1:n, last = P(i, :) - across; end
show(e, last);

S = randn(12);
for i = 1:n, y(i) = A(i, :) * w; end
for i = 1:12, S(i, :) = S(:, i)'; end
for i = 2:12, S(i, :) = S(i - 1, :) * 2; end
for i = 1:11, S(i, :) = S(i + 1, :) - S(i, :); end
show(y, S);

scale = 3; total = 0;
f = @(k) scale * k^2 - sin(k);
g = @(v, u) f(u) + norm(v);
for k = 1:300, total = total + f(k / 7) * bell(k / 100, 0.5); end
for i = 1:n, h(i) = g(P(i, :), i); end
for k = 1:20, z(k) = noisy(k); end
scale = 4;
for k = 1:20, old(k) = f(k); end
show(total, h, z, old);
