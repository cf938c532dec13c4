% The distance between every two points.
n = 160;
points = rand(n, 3);
D = zeros(n, n);
for i = 1:n
    for j = 1:n
        s = 0;
        for k = 1:3
            s = s + (points(i, k) - points(j, k))^2;
        end
        D(i, j) = sqrt(s);
    end
end
fprintf('%.17g\n', sum(D(:)));
