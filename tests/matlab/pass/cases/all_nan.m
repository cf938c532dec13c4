% In a vector, all takes NaN for true.
% run: apply --passes vectorize
% expect: fired vectorize
P = ones(8, 3);
P(2, 2) = NaN;
ok = false(1, 8);
for i = 1:8
  ok(i) = all(P(i, :));
end
disp(ok)
