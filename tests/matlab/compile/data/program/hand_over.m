% Loops that go some way and then hand over. Nothing may happen twice.
rand('state', 1);
x = [4, 1, -9]; total = 0;
for k = 1:3
    fprintf('%d\n', k);
    x(k) = x(k) + rand;
    total = total + sqrt(x(k));
end
disp([x, total, rand]);

image = feval(['uint', '8'], [200, 100]); total = 0;
for k = 1:2
    total = total + image(k);
end
disp(class(total));

D = eye(2);
for k = 1:2
    D = D * Inf;
    corner = D(:, 1);
end
disp(corner);
