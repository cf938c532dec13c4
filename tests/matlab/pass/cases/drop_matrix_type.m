% A slice forgets that its matrix was declared triangular.
% run: apply --passes drop-slice
% expect: refused no-target
% expect: unchanged
n = 2;
T = matrix_type([2 1; 1 3], 'upper');
y = T(1:n, 1:n) \ [1; 1];
disp(y')
