% A loop for each kind of advice. A comment that starts with "advised:" is what the line becomes.
n = 40; x = (1:n) / 7; y = zeros(1, n); z = y; A = reshape(1:n * n, n, n) / 3;
for k = 1:n
  y(k) = 1;
  if x(k) > 2
    z(k) = log(x(k) + y(k)); % advised: z(k) = log(abs(x(k) + y(k)));
  end
end
for k = 1:n
  A(:, k) = sqrt(A(:, k) - 0); % advised: A(:, k) = sqrt(abs(A(:, k) - 0));
end
% advised: q = zeros(2 * n, n);
for k = 1:n
  q(2 * k, k) = x(k);
  y(k) = q(2 * k, k);
end
function y = doubled(x, y)
  for k = 1:numel(x)
    y(k) = x(k) * 2;
  end
end
w = zeros(1, n);
try
  for k = 1:n, w(k) = x(k) * 2; end % advised: w = doubled(x, w);
catch
end
fprintf('%.17g\n', q, y, z, A, w);
