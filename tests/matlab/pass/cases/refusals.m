% run: apply --passes vectorize
% expect: unchanged
% expect: refused dependence
% expect: refused statement
% expect: refused call
% expect: refused random
% expect: refused not-scalar
% expect: refused not-numeric
% expect: refused counter-changes
% expect: refused fraction
% expect: refused catches-errors
% expect: refused shadowed
% expect: refused complex
% expect: refused class
% expect: refused reassociation
% expect: refused uneven
% expect: refused short-circuit
% expect: refused directed
% expect: refused trips
% expect: remark goes over the values of an array
function refusals(x, y, n, A)
  for k = 1:n, x(k) = t; t = y(k); end
  for k = 1:n, disp(k); end
  for k = 1:3, x(k) = k; end
  for v = x, s = v; end
  for k = 1:n, x(k) = besselj(0, k); end
  for k = 1:n, if x(k), y(k) = rand; end, end
  for k = 1:n, x(k) = sum(A(k, 1:k)); end
  for k = 1:n, c{k} = k; end
  for k = 1:n, k = k + 1; end
  for k = 0:0.1:1, s = s + k; end
  try, for k = 1:n, x(k) = k; end, end
  for k = 1:n, x(k) = k; y(k) = 1 / sqrt(1 - k); end
  for k = 1:n, x(k) = y(k > 2); end
  for k = 1:n, s = s + x(k); s = s + y(k); end
  for k = 1:numel(x) + s, s = s + 1; end
  for k = 1:n, x(k) = k > 1 && y(k - 1) > 0; end
  parfor k = 1:n, x(k) = k; end
end
function x = other(y, n)
  reshape = 2;
  for k = 1:n, x(k) = y(k) * reshape; end
end
