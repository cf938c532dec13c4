% The transpose stays in its product.
% run: apply --passes hoist
% expect: refused nothing-invariant
% expect: unchanged
% Gradient descent for least squares.
rand('state', 1);
A = rand(60, 40);
b = rand(60, 1);
x = zeros(40, 1);
for k = 1:50
    x = x - 0.001 * (A' * (A * x - b));
end
fprintf('%.17g\n', x);
