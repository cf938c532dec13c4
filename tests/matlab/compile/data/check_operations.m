function check_operations(statements, stride)
  % Runs every statement of the file as plain.m and as compiled.m, on the values below. Of the pairs
  % of values it takes every stride-th. Prints what differs, and the totals.
  warning('off', 'all');
  texts = {'0', '-0', '1', '2', '3', '-1', '-3', '0.1', '0.3', '2.5', '-1.7', '40', 'NaN', 'Inf', ...
    '-Inf', '1e-320', 'true', 'false', '''a''', '''abc''', ''':''', 'single(0.1)', 'single([3 -2.5])', ...
    'int8(-128)', 'int8(5)', 'int8([-7 100])', 'uint8(200)', 'uint8(2)', 'int32(-5)', 'int32(2)', ...
    'uint32(4000000000)', 'uint64(3)', 'uint64(2)^52', 'intmax(''int64'')', 'int64(-7)', '1+2i', ...
    '-0.3i', '[0.7-1i, 2]', 'complex(1, 0)', '[]', 'zeros(1, 0)', 'zeros(0, 3)', '1:3', '[2 1]', '[1; 2]', ...
    '[2 2]', '[0.1 -0 NaN]', '[0 -0 0]', '[NaN; 0.7; 1e-3]', '[1.1 0.7 -2.3]', '[true false true]', ...
    '[false; true]', '[1 2; 2 1]', '[0.1 0.7 1.3; -2.1 0.3 5.9]', '[true false; true true]', ...
    'reshape(1:8, 2, 2, 2) / 7', 'reshape(1:3, 1, 1, 3)', 'reshape(sin(1:169), 13, 13)', 'cos(1:37)''', 'exp(1i * [1:9; 2:10])', ...
    'eye(2)', 'sparse([1 0; -1 2])', ...
    '{1, ''b''}', '{}', 'struct(''x'', 2)', 'struct(''x'', {1, [2 3]})', '@sin', ...
    'NA', '[NaN, -NA]', 'single(NA)', 'sparse([1 NA; 0 2])', '"q"', '"a\\n"', '""', '["ab"; "cd"]', '{"a", ''b'', {"c"}}', ...
    'struct(''x'', {"a", struct(''y'', "b")})'};
  values = cellfun(@eval, texts, 'UniformOutput', false);
  lines = strsplit(strtrim(fileread(statements)), "\n");
  [total, wrong, turn] = deal(0);
  for which = 1:numel(lines)
    is_binary = ~isempty(regexp(lines{which}, '\<b\>', 'once'));
    ran = 0;
    for x = 1:numel(values)
      for y = 1:max(1, is_binary * numel(values))
        if is_binary && ((mod(++turn, stride) && ~(y == 3 && ~isnumeric(values{x}))) || is_too_large(lines{which}, values{x}, values{y}))
          continue;
        elseif is_binary && strcmp(texts{x}, 'eye(2)') && strcmp(texts{y}, 'false') && any(strfind(lines{which}, 'r(b'))
          continue; % Octave 7.3 itself crashes on this store.
        elseif ~is_binary && is_too_large(lines{which}, values{x}, 1)
          continue;
        end
        [new, has_run] = outcome(@compiled, which, values{x}, values{y}, lines{which});
        ran += has_run;
        if has_run && ~is_same(outcome(@plain, which, values{x}, values{y}, lines{which}), new)
          printf('wrong: %s with a = %s, b = %s\n', lines{which}, texts{x}, texts{y});
          wrong++;
        end
      end
    end
    if ran == 0
      printf('always hands over: %s\n', lines{which});
    end
    total += ran;
  end
  printf('%d runs of compiled code, %d wrong\n', total, wrong);
end

% Sizes, subscripts and ranges must not fill the memory or run for ever.
function large = is_too_large(line, a, b)
  is_huge = @(v) isnumeric(v) && any(abs(double(v(:))) > 300 | (v(:) ~= 0 & abs(double(v(:))) < 1e-9));
  large = ~isempty(regexp(line, '[ab]:|r\((:, )?b|zeros|repmat|ones|true\(', 'once')) && (is_huge(a) || is_huge(b));
end

function [result, has_run] = outcome(version, which, a, b, line)
  draws = ~isempty(strfind(line, 'rand'));
  if draws
    rand('state', 1);
    randn('state', 2);
  end
  try
    [result, has_run] = version(which, a, b);
  catch
    [result, has_run] = deal('fails', false);
  end
  if draws
    result = {result, rand(), randn()};
  end
end
