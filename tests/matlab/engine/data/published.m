n = 100000; A = 1 + rand(1, n); B = rand(1, n); C = rand(1, n);
R = sum(round(A));
R = floor(A) + sqrt(fix(B .* C));
R = floor(A) + sin(fix(B .* C));
R = A(1:n) .* atan2(B(1:n), C);
R = log(A) + B + C(1:n);
R = A(1:n) + (B(1:n) + C(1:n));
R = (B(1:n) + C(1:n)) + A(1:n);
R = A(1:2:n) + B(2:n/2+1);
