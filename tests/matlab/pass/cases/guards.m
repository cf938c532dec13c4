% One vectorized function meets every kind of argument.
% run: apply --passes 'vectorize-array(least=2)'
% expect: fired vectorize-array 3
1;
function show(varargin)
  for v = varargin
    x = full(double(v{1}(:)));
    printf("%s %s %s\n", class(v{1}), mat2str(size(v{1})), hash("md5", num2hex([real(x); imag(x); 0])(:).'));
  end
end
function [r, k, t] = scaled(r, x, c, n)
  t = 'unset';
  for k = 1:n
    t = x(k) * c;
    r(k) = t(1) + 1;
  end
end
function [r, k] = added(r, x, c, n)
  for k = 1:n
    r(k) = x(k) / c + k;
  end
end
function r = updated(r, x)
  for k = 1:numel(r)
    r(k) = r(k) / 3 + x(k);
  end
end
function s = total(s, x)
  for k = 1:numel(x)
    s = s + x(k);
  end
end
warning('off', 'all');
inputs = {1:9, (1:9)' / 7, magic(3), int8(20:20:180), single(1:9) / 3, 'abcdefghi', true(1, 9), ...
          (1:9) + 1i, sparse(1:9), @(k) k^2};
for x = inputs
  for n = {0, 1, 2, 9, 4.5}
    for r = {[], zeros(3, 1), ones(3), 5}
      [a, k] = added(r{1}, x{1}, 3, n{1});
      show(a, k);
    end
  end
  if ~is_function_handle(x{1})
    show(updated(x{1}, 1:9), updated((1:9) / 7, x{1}), total(0, x{1}), total(int8(1), 1:20), total([1 2], 1:9));
  end
end
[r, k] = added([], 1:9, 3, int8(5));
show(r, k);
[r, k, t] = scaled([], 1:9, [2 3], 9);
show(r, k, t);
