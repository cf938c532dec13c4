% A slice of a diagonal matrix is a full one.
% run: apply --passes drop-slice
% expect: fired drop-slice
n = 3;
P = eye(n);
Q = P(1:n, 1:n) * 2;
disp(Q);
W = P(1:n, 1:n) + [1, 2, 3];
disp(W);
