% run: apply
% expect: error expected the 'end' of the block that starts on line 3
for k = 1:3
  x(k) = k;
