% A diagonal matrix stays one.
% run: apply --passes vectorize
% expect: fired vectorize
% Invert singular values, of which one is zero.
s = [9, 8, 7, 6, 5, 4, 3, 2, 1, 0];
S = eye(10);
for i = 1:10
    S(i, i) = s(i) / 7;
end
fprintf('%.17g\n', S \ ones(10, 1));
disp(S);
