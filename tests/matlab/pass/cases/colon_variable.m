% A subscript that holds ':' tells how large the array is.
% run: apply --passes preallocate
% expect: fired preallocate
% expect: contains isnumeric(every)
every = ':';
r = [];
for k = 1:4
  r(k) = k;
  disp(mean(r(every)))
end
