function k = first_above(values, limit)
  k = 0; for k = 1:numel(values)
    if values(k) > limit
      return;
    end
  end; k = 0;
end
