% The force on each of a number of bodies.
n = 250;
x = rand(n, 1); y = rand(n, 1); mass = 1 + rand(n, 1);
fx = zeros(n, 1); fy = zeros(n, 1);
for i = 1:n
    for j = 1:n
        if j ~= i
            dx = x(j) - x(i);
            dy = y(j) - y(i);
            r = sqrt(dx * dx + dy * dy + 0.01);
            fx(i) = fx(i) + mass(j) * dx / (r * r * r);
            fy(i) = fy(i) + mass(j) * dy / (r * r * r);
        end
    end
end
fprintf('%.17g %.17g\n', norm(fx), norm(fy));
