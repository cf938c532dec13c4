function y = scaled(x, factor)
    if ~exist('factor', 'var')
        factor = 2;
    end
    y = factor * x;
end
