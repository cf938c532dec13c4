% Loops that run compiled to their end. Each line of output shows what one of them left.
addpath('lib');
show = @(varargin) disp(cellfun(@(x) [class(x), mat2str(size(x)), sprintf(' %.17g', x)], varargin, 'UniformOutput', false));

n = 9; g = (1:n) / n; from = 1;
for k = 1:n
    top = -Inf;
    for c = from:n
        v = log(1.1 + g(k) - g(c)) + 0.9 * log(g(c));
        if v <= top, break; elseif c == 2, continue; end
        top = v; from = c;
    end
    best(k) = top;
    for none = 1:0, never = 1; end
end
show(best, from, c, none, exist('never'));

s.x = sin(1:4); s.dt = 0.1; s.f = @cos; kept = s; p = struct('m', {1, 2}); list = {}; int = [];
while numel(list) < 4
    k = numel(list) + 1;
    s.x(k) = s.x(k) + s.dt * s.x(end)^2;
    p(k).m = [k, p(1).m];
    list{end + 1} = s.x(1:k)';
    int = [int; k, -k];
    found = k > 2;
end
show(s.x, kept.x, s.f(0), [p.m], list{3}, int, found);

rate = 0.3; slope = @(t, y) [y(2); -rate * y(1) + t]; twice = @(y) slope(1, y) * 2; y = [1; 0];
for t = 0:0.1:0.3
    [y, size_of] = euler_step(slope, t, y);
    y = y + twice(y) / norm(y);
    fprintf('%d of %s\n', fibonacci(round(10 * t) + 3), 'steps');
end
show(y, t, size_of);

global draws
draws = 0;
for seeding = {'state', 'seed'}
    rand(seeding{1}, 3); randn(seeding{1}, 4); walk = 0;
    for k = 1:40
        walk = walk + rand - 2 * next_draw() + randn * draws;
    end
    show(walk, draws, rand, randn);
end

K = sparse(4, 4); copy = K;
for element = [1, 3, 2, 1]
    d = [element; element + 1];
    K(d, d) = K(d, d) + element * [1, -1; -1, 1];
    span = 0:element + 4;
end
show(full(K), nnz(K), nnz(copy), first_above(g, 0.5), first_above(g, 2));
disp(span);

pixels = uint8([200, 100]); total = 0;
for k = 1:2
    total = total + double(pixels(k));
    disp(sprintf('%d\t%d', k, total));
    pixels(k) = pixels(k) + 100 * first_above(g, 0);
    fibonacci(k + 4);
end
disp(ans);
deep = fibonacci(9);
y = euler_step(@(t, y) rate * y, 0, y);
show(pixels, total, deep, y);
