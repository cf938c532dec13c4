function y = smooth_once(x)
  y = x;
  for k = 2:numel(x) - 1
    y(k) = (x(k - 1) + x(k) + x(k + 1)) / 3;
    if isnan(y(k)), y(k) = 0; end
  end
end
