% Gathers, sums of vectors, and functions with branches and two results; quadratic forms need consent.
% run: apply --passes vectorize
% expect: fired vectorize 3
% expect: refused reassociation
% run: apply --passes vectorize --reassociate
% expect: fired vectorize 4
1;
function [low, high] = ordered(low, high)
  if high < low
    % Only here.
    t = low; low = high; high = t;
  end
end
n = 12; x = mod(7 * (1:n + 1), 5)' - 2; T = [1:n; n + 1:-1:2]'; E = [2, -1; -1, 3];
for e = 1:n
  reach(e) = max(x(T(e, :).'));
end
total = 0;
for e = 1:n
  if x(e) > 0
    total = total + T(e, :) / 4;
  end
end
for e = 1:n
  [a, b(e)] = ordered(x(e), x(e + 1));
end
for e = 1:n
  v = x([e; e + 1]);
  energy(e) = v' * E * v;
end
disp([reach, total, a, b, energy]);
