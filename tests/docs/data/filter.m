n = 9; A = 1:n; B = A; C = A;
R = (B(1:n) + C(1:n)) + A(1:n);
