% Whole numbers beyond 2^53 are rounded, so the order of their sums counts.
% run: apply --passes vectorize,simplify-range
% expect: fired vectorize
% expect: fired simplify-range
x = 1:9;
s = 1e16;
for i = 1:8
  s = s + 1;
  if x(i) > 2
    s = s + 2;
  end
end
fprintf('%.17g\n', s);
a = 1e16;
disp(class(x)), y = x((a:a + 4) - a + 1); disp(y)
