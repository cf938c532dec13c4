% run: analyze --json
% expect: json [.loops[] | [.line, .vectorizable]] == [[5, true], [8, false], [11, false]]
n = 1000;
x = zeros(1, n);
for k = 1:n
    x(k) = 2 * k;
end
for k = 2:n
    x(k) = x(k - 1) * x(k - 1) / k;
end
parfor k = 1:n
    x(k) = x(k) + 1;
end
