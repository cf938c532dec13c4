% run: apply --passes vectorize,hoist,reuse-slice
% expect: refused parfor
% expect: unchanged
% run: apply --passes compile
% expect: fired compile
x = 1:20;
R = zeros(3, 20);
parfor i = 1:3
    for k = 1:20
        R(i, k) = x(k) * sqrt(i);
    end
end
disp(sum(R(:)));
