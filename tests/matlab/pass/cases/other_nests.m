% run: apply --passes hoist,preallocate
% expect: refused not-counted
% expect: unchanged
% run: apply --passes compile
% expect: fired compile 2
1;
function y = twice(f, x)
  y = f(f(x));
end
r = [];
for v = [3, 1, 2]
    r = [r, v * sqrt(2)];
end
r = twice(@(x) x + 1, r);
disp(r);
