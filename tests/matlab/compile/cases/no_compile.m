% run: apply --passes compile --no-compile
% expect: refused no-compile
% expect: unchanged
% run: apply --passes compile
% expect: fired compile
% expect: remark build it with: cc -O2
% Without its MEX file, the script runs the loop.
y = 1;
for k = 2:5
    y(k) = 0.9 * y(k - 1) + k;
end
disp(y);
