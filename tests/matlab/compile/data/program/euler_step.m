function [y, count] = euler_step(f, t, y, h)
  if nargin < 4
    h = 0.1;
  end
  scaled = @(v) h * v;
  y = y + scaled(feval(f, t, y));
  count = numel(y);
end
