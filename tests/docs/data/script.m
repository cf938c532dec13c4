x = zeros(1, 40000);
for k = 1:40000
  x(k) = 2 * k;
end
disp(x(end))
