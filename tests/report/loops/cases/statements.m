% run: analyze --json
% expect: json [.loops[] | [.line, .vectorizable]] == [[9, true], [12, false], [15, false]]
% expect: json [.loops[].refusals.parallel.code] == ["arrays-grow", "dependence", "directed"] and .loops[1].compilable
% run: analyze
% expect: contains not vectorizable: line 13: 'x(k - 1)' may be the 'x(k)' that another iteration writes
% expect: lacks no affine model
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
