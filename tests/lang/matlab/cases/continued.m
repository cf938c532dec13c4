% run: apply
% expect: error expected the end of the statement
x ...
for k = 1:20, y(k) = k; end
