% The right side is tested only where it is no NaN.
% run: apply --passes vectorize
% expect: fired vectorize
% expect: contains whet_
% Count the flags that are set; missing ones are NaN.
flag = [1, 0, NaN, 1, NaN, 1, 0, 1, 1, 0];
n = 0;
for k = 1:10
    f = flag(k);
    if ~isnan(f) && f
        n = n + 1;
    end
end
disp(n);
