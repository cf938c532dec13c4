% run: apply --passes compile
% expect: unchanged
% expect: refused call
% expect: remark 'tempname' may have side effects, or is not known to whet
% expect: remark 'f' has captured 'c', which may have changed since
% expect: remark 'any_count' is not a plain function with a fixed list of parameters
% expect: refused not-compilable
% expect: remark a statement that shows its value cannot be compiled
% expect: remark only a plain `global` outside any block can be compiled
% expect: remark a `try` around what may print cannot be compiled
% expect: remark the subscripts of 'x(n)' may depend on the call, or on an earlier target
% expect: remark the subscripts of 'x(end + 1)' may depend on the call, or on an earlier target
% expect: remark the subscripts of 'x(randi(2))' may depend on the call, or on an earlier target
% expect: remark 'total' is both read and assigned, and a call may change it in between
% expect: remark 'x' is both read and assigned, and is multiplied by a transposed operand
% expect: remark 'end' cannot be compiled
% expect: refused catches-errors
1;
function n = any_count(varargin)
  n = nargin;
end
function n = counted()
  persistent calls
  calls = [calls, 1];
  n = numel(calls);
end
function n = bump()
  global total
  n = 1; total = total + 1;
end
global total
for k = 1:2, total += bump(); end
for k = 1:2, [n, x(n)] = deal(k, 7); end
for k = 1:2, [x(end + 1), x(end + 1)] = deal(k, 7); end
for k = 1:2, [x(randi(2)), n] = deal(rand, 7); end
for k = 1:2, x *= x'; end
g = @(v) v;
for k = 1:2, n = x(g(end)); end
for k = 1:2, name = tempname(); end
c = 1; f = @(x) x + c;
for k = 1:2, c = f(k); end
for k = 1:2, n = any_count(k, k); end
for k = 1:2, k + 1, end
for k = 1:2, n = counted(); end
for k = 1:2, try, disp(k); end, end
try
  for k = 1:2, disp(k); end
end
