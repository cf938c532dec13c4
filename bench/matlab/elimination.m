% Solves a system of equations by Gaussian elimination.
n = 70;
A = rand(n, n) + n * eye(n);
b = rand(n, 1);
for k = 1:n-1
    for i = k+1:n
        factor = A(i, k) / A(k, k);
        for j = k+1:n
            A(i, j) = A(i, j) - factor * A(k, j);
        end
        b(i) = b(i) - factor * b(k);
    end
end
fprintf('%.17g\n', norm(triu(A) \ b));
