% Heat spreading on a plate, by a five-point stencil.
n = 100;
u = zeros(n, n);
u(:, 1) = 100;
v = u;
for step = 1:8
    for i = 2:n-1
        for j = 2:n-1
            v(i, j) = u(i, j) + 0.2 * (u(i-1, j) + u(i+1, j) + u(i, j-1) + u(i, j+1) - 4 * u(i, j));
        end
    end
    u = v;
end
fprintf('%.17g\n', sum(u(:)));
