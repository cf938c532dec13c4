% The first store gives a new array its class.
% run: apply --passes vectorize
% expect: fired vectorize
x = [NaN 2 -1 4 NaN -3 7 8];
for i = 1:8
  if ~isnan(x(i))
    flag(i) = x(i) > 0;
  else
    flag(i) = -1;
  end
end
disp(class(flag)), disp(flag)
