clear all;
tic;
x = rand(1, 30000);
y = smooth_once(x);
z = 0;
for k = 2:300
  z(k) = z(k - 1) / 2 + y(k);
end
elapsed = toc;
fprintf('%.3f in %f s\n', sum(y), elapsed);
