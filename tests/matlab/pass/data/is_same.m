function same = is_same(a, b)
  % Whether class, size, storage and bits agree. All NaNs but NA are alike; the two zeros are not.
  same = strcmp(class(a), class(b)) && size_equal(a, b) && strcmp(storage(a), storage(b));
  if same && iscell(a)
    same = all(cellfun(@is_same, a(:), b(:)));
  elseif same && isstruct(a)
    same = isequal(fieldnames(a), fieldnames(b)) && is_same(struct2cell(a), struct2cell(b));
  elseif same && isfloat(a)
    a = full([real(a(:)); imag(a(:))]);
    b = full([real(b(:)); imag(b(:))]);
    same = all((a == b & signbit(a) == signbit(b)) | (isnan(a) & isnan(b) & isna(a) == isna(b)));
  elseif same && ~is_function_handle(a)
    same = isequal(a, b);
  end
end

function kind = storage(value)
  kind = [regexp(typeinfo(value), 'sq_string|sparse|complex|diagonal|permutation', 'match'){:}, ''];
end
