% Only brackets pad rows of text.
% run: apply --passes preallocate
% expect: fired preallocate
% Collect labels, one a row.
labels = [];
for k = 8:11
    labels = [labels; sprintf('run%d', k)];
end
disp(labels);
