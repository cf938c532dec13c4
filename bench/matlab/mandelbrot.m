% How soon each point leaves the Mandelbrot set.
n = 100;
counts = zeros(n, n);
for i = 1:n
    for j = 1:n
        cr = 3 * j / n - 2;
        ci = 3 * i / n - 1.5;
        x = 0; y = 0; steps = 0;
        while x * x + y * y <= 4 && steps < 50
            t = x * x - y * y + cr;
            y = 2 * x * y + ci;
            x = t;
            steps = steps + 1;
        end
        counts(i, j) = steps;
    end
end
fprintf('%d\n', sum(counts(:)));
