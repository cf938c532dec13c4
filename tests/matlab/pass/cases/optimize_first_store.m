% Whichever branch the first sample takes decides the class of the result.
% run: apply --passes vectorize
% expect: fired vectorize
n = 40000;
x = sin(1:n);
x(1) = NaN;
for i = 1:n
  if ~isnan(x(i))
    flag(i) = x(i) > 0;
  else
    flag(i) = -1;
  end
end
printf('%s %g\n', class(flag), flag(1));
