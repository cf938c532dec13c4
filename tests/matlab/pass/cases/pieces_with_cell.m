% A cell among the pieces takes what came before it as one element.
% run: apply --passes preallocate
% expect: fired preallocate
q = 1;
c = {0.5, 2, {3}};
for i = 1:3
  q = [q, c{i}];
end
disp(size(q))
