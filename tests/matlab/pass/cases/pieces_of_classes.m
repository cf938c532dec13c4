% Each class among the pieces rounds what came before it.
% run: apply --passes preallocate
% expect: fired preallocate
q = 1;
c = {2.4999999999, single(2), int8(3)};
for i = 1:3
  q = [q, c{i}];
end
disp(q)
