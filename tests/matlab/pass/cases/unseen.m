% Variables that come from a file or from text are tested at run time, even if one hides a function.
% run: apply --passes vectorize
% expect: fired vectorize 2
eval('data = (1:20) / 3; count = 20;');
for k = 1:count
  r(k) = data(k) * 2;
end
eval('gamma = 20:-1:1;');
for k = 1:count
  s(k) = gamma(k) + r(k);
end
disp(s);
disp(who');
