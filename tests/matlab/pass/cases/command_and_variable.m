% The name of a command becomes a variable later in the loop.
% run: apply --passes preallocate
% expect: refused shadowed
for k = 1:20
  if k < 0, format long; end
  format = 3;
  logs(k) = k + format;
end
disp(logs);
