% Fields, recurrences, clipped windows and wavefronts, on values that `filter` and `max` mishandle.
% run: apply --passes 'vectorize-array(least=2)'
% expect: fired vectorize-array 5
% expect: contains cumsum(
% expect: contains filter(
% expect: remark by diagonals
% expect: remark 'p' is used while the loop changes 'p.y'
1;
function y = running(y, x)
  for k = 2:numel(x)
    y(k) = y(k - 1) - x(k);
  end
end
function [y, m] = smoothed(x, a, m)
  for k = 1:numel(x)
    m = a * m + x(k);
    y(k) = m;
  end
end
function p = moved(p)
  for k = 1:numel(p.y)
    p.y(k) = p.y(k) + p.dt * p.x(k);
  end
end
function [b, a] = blurred(x, r, n)
  b = zeros(1, n);
  for k = 1:n
    t = 0;
    for a = max(k - r, 1):min(k + r, n)
      t = t + x(a) / 3;
    end
    b(k) = t;
  end
end
function M = aligned(M, n)
  for i = 2:n
    for j = 2:n
      M(i, j) = max(M(i - 1, j) * 0.1, M(i, j - 1) * M(i - 1, j - 1));
    end
  end
end
function p = copied(p)
  for k = 1:3
    p.y(k) = k;
    last = p;
  end
end
for given = {sin(1:6), [-0, -0, 0, -0, 1, 2], [1, Inf, 2, NaN, 3, 4], int8([100, 100, 3, 4, 5, 6])}
  x = given{1};
  printf('%.17g ', running(x(1), x), smoothed(x, 0.9, -0), smoothed(x, -2, 1));
  printf('%.17g ', moved(struct('x', x, 'y', -x, 'dt', 0.1)).y, aligned(repmat(x, 6, 1), 6));
  for r = [0, 1, 9, 1e12, -1]
    [b, a] = blurred(x, r, 6);
    printf('%.17g ', b, a);
  end
  printf('\n');
end
