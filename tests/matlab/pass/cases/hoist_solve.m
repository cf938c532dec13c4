% The transpose stays in its solve.
% run: apply --passes hoist
% expect: refused nothing-invariant
% expect: unchanged
% Inverse iteration with a Cholesky factor.
rand('state', 1);
B = rand(30);
R = chol(B' * B + eye(30));
x = ones(30, 1);
for k = 1:20
    x = R \ (R' \ x);
    x = x / norm(x);
end
fprintf('%.17g\n', x);
