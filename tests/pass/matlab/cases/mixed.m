% run: apply --passes vectorize
% expect: fired vectorize 1
% expect: refused dependence
% expect: refused trips
% run: apply --passes vectorize,preallocate,hoist,simplify-range,drop-slice,reuse-slice,repack
% expect: fired simplify-range
% Loops for the vectorizer. Whatever is done to this file, it must print the same.
n = 20000;
p = mod(1:n, 17) / 4;          % a row
q = mod((1:n)', 5) + 1;        % a column

for k = 1:n                    % vectorize; r must come out a row, and k must end as n
    r(k) = p(k) * q(k) + sqrt(2 * pi);
end
fprintf('%d %d %d %.6f\n', size(r), k, sum(r));

x = p;
for k = n-1:-1:1               % a back substitution: a recurrence, so leave it
    x(k) = (p(k) - x(k + 1)) / q(k);
end
fprintf('%.6f\n', sum(x));

s = 0;
for k = q(1:3)'                % the quote is a transpose, and k takes values, not positions
    s = s + k;
end
fprintf('%d it''s 100%% ... fine\n', s);

g = [];
for k = 1:0                    % never runs, so g stays 0-by-0
    g(k) = k;
end
fprintf('%d %d\n', size(g));

d = p((2:n) - 1) + p(2:end) .* q(2:n)';
fprintf('%.6f %d\n', sum(d), numel([n -1]));
