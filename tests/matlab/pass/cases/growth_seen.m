% Ways for a loop to tell how large its array is. Only the first can be preallocated.
% run: apply --passes preallocate
% expect: fired preallocate 1
r = [];
p = [1; 1];
for k = 1:4
  r(k) = k;
  disp(r(p));
end
r = [];
c = {':'};
for k = 1:4
  r(k) = k;
  disp(r(c{1}));
end
r = [];
for k = 1:4
  r(k) = k;
  every = ':';
  disp(r(every));
end
r = [];
for k = 1:4
  r(k) = k;
  disp(feval('eval', 'numel(r)'));
end
