% Products of rows and columns are vectorized where sums may be regrouped.
% tolerance: 1e-12
% run: apply --passes vectorize --reassociate
% expect: fired vectorize 2
% expect: lacks && exist('OCTAVE_VERSION'
A = reshape(sin(1:200), 20, 10); x = cos(1:10)';
for i = 1:20, y(i) = 2 * (A(i, :) * x) + dot(A(i, :), A(1, :)); end
for j = 1:10, v = A(:, j); z(j) = v' * v + norm(v); end
fprintf('%.17g\n', y, z, v);
