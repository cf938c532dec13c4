% Where Octave's order of evaluation, or its choice of a class, is not the obvious one.
1;
function n = bump()
    global at
    at = at + 1;
    n = 1;
end
function x = same(x)
end
function r = answer(n)
    ans = 0;
    same(n);
    r = ans;
end

% These run compiled.
global at
rand('state', 1);
at = 1; x = zeros(1, 5); c = {1:5, 1:5}; tens = (10:10:90)';
s = struct('flags', [], 'codes', '', 'list', struct('a', {}, 'b', {}));
text = char([200, 100]); unit = eye(3, 1); picks = feval(['int', '32'], [2, 1, 2]);
for k = 1:3
    x(randi(5)) = rand;
    c{randi(2)}(randi(5)) = rand;
    order(at) = bump();
    picked = tens(at, bump());
    s.flags(k) = true;
    s.codes(k) = 65;
    s.list(k).a = answer(k);
    above = text > 'b';
    order(k) = tens(picks(k));
    scaled = [unit * Inf, eye(3, 1) * NaN];
end
disp([x, c{:}, order, picked, s.list.a, above, scaled(:)']);
disp([{class(s.flags); class(s.codes)}; fieldnames(s.list)]);

% So do these: quotes, packages, optional arguments, shown values, and blocks that catch errors.
named = struct('format', "%d\\n", 'count', 0);
try
    for k = 1:2
        tail = "a";
        named.count += shapes.scaled(k) + shapes.scaled(k, 5) + randi(6);
    end
catch
end
for k = 1:2
    k
    x(k) = k / 3
    fflush(stdout);
end
disp(ans);
printf([tail, "\\n"]);
printf(named.format, named.count);

% These hand over.
missing = [NA, NaN];
for k = 1:2, signs(k) = sign(missing(k)) + missing(3 - k) * missing(k); end
disp(isna(signs));
factor = 1 > 2; factor = 2.5; whole = int32([2, 4]);
for k = 1:2, product = whole * factor; end
for k = 1:2, later(k) = text(k) > 'b'; end
for k = 1:2, mixed = [int16(300), k; int8(1), int16(300)]; end
clear at
at = 10;
for k = 1:2, at = at + k; end
disp([product, later, double(mixed(:)'), at]);
