% Parts of a diagonal matrix may be diagonal, and then have zeros that not even Inf changes.
% run: apply --passes vectorize,simplify-range
% expect: fired vectorize 6
% expect: fired simplify-range
D = eye(8);
for i = 1:8
  R(i, :) = D(i, :) * Inf;
end
row = eye(1, 8);
A = ones(8);
for i = 1:8
  S(i, :) = A(i, :) + row;
end
shifted = eye(9);
for i = 1:8
  shifted(i + 1, 1 + i) = 3;
end
masked = eye(8);
for i = 1:8
  for j = 1:8
    if i == j
      masked(i, j) = 3;
    end
  end
end
linear = eye(8);
for i = 1:8
  linear(9 * i - 8) = 3;
end
bins = eye(8);
p = ones(1, 8);
for i = 1:8
  bins(p(i)) = bins(p(i)) + 1;
end
block = D((2:3) - 1, (2:3) - 1) * Inf;
disp(R), disp(S), disp(shifted), disp(masked), disp(linear), disp(bins), disp(block)
