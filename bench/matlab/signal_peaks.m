% Lists the peaks of a noisy signal, and counts its samples into bins.
n = 60000;
for k = 1:n
    wave(k) = sin(k / 50) + 0.3 * randn;
end
peaks = [];
bins = zeros(1, 40);
for k = 2:n-1
    if wave(k) > wave(k - 1) && wave(k) > wave(k + 1) && wave(k) > 1
        peaks = [peaks, k];
    end
    bin = min(max(floor((wave(k) + 2) * 10), 1), 40);
    bins(bin) = bins(bin) + 1;
end
fprintf('%d %d\n', numel(peaks), max(bins));
