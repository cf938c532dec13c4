% Each subscript draws a number of its own.
% run: apply --passes vectorize
% expect: refused random
% expect: unchanged
rand('state', 1);
h = zeros(1, 6);
for k = 1:100
    h(ceil(6 * rand)) = h(ceil(6 * rand)) + 1;
end
disp(h);
