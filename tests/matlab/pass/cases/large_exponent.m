% An exponent beyond the range of an int makes a scalar power complex.
% run: apply --passes vectorize
% expect: fired vectorize 2
y = zeros(1, 8);
for k = 3e9:3e9 + 7
  y(k - 3e9 + 1) = (-1)^k;
end
disp(isreal(y))
e = 3e9 + (1:8);
for k = 1:8
  z(k) = (-1)^e(k);
end
disp(isreal(z))
