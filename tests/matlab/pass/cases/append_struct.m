% Only brackets join structures to an empty matrix.
% run: apply --passes preallocate
% expect: fired preallocate
% Collect one record for each run.
results = [];
for k = 1:5
    s.id = k;
    s.value = k ^ 2;
    results = [results, s];
end
disp([results.value]);
