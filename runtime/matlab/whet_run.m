function whet_run(action, value, lists_all)
% Runs beside a MATLAB or Octave program. It times the program and its nests, and writes down the
% variables that it leaves, as text that two runs can be compared by.
%
%   whet_run('begin', FOLDER, LISTS_ALL)   results go into FOLDER
%   whet_run(NEST), whet_run(-NEST)        a nest starts, or ends
%   whet_run('end')
%
% Time goes to a node of the call tree, which is a nest and the node that was open around it.
  persistent folder is_listed started mark open seconds nests parents starts children
  if isnumeric(action)
    moment = toc(started);
    seconds(open(end)) = seconds(open(end)) + moment - mark;
    if action > 0
      if action > size(children, 2) || ~children(open(end), action)
        % A recursive call goes back to the node of its nest.
        node = open(find(nests(open) == action, 1));
        if isempty(node)
          node = numel(nests) + 1;
          [nests(node), parents(node)] = deal(action, open(end));
          [seconds(node), starts(node), children(node, 1)] = deal(0);
        end
        children(open(end), action) = node;
      end
      open(end + 1) = children(open(end), action);
      starts(open(end)) = starts(open(end)) + 1;
    else
      % An error that was caught may have left inner nests open.
      open(find(nests(open) == -action, 1, 'last'):end) = [];
    end
    mark = toc(started);
  elseif strcmp(action, 'begin')
    mlock();
    warning('off', 'backtrace');
    % It is about the text of a condition, which a rewrite may not evaluate.
    warning('off', 'Octave:possible-matlab-short-circuit-operator');
    seed();
    [folder, is_listed, mark, open, seconds] = deal(value, lists_all, 0, 1, 0);
    [nests, parents, starts, children] = deal(0);
    started = tic();
  elseif ~isempty(open)
    total = toc(started);
    seconds(open(end)) = seconds(open(end)) + total - mark;
    open = [];
    file = fopen(fullfile(folder, 'seconds'), 'w');
    fprintf(file, '%.9f\n', total, [seconds; nests; parents; starts]);
    fclose(file);
    file = fopen(fullfile(folder, 'variables'), 'w');
    names = sort(evalin('base', 'who'));
    for k = 1:numel(names)
      describe(file, names{k}, evalin('base', names{k}), is_listed);
    end
    fclose(file);
  end
end

function answer = is_octave()
  answer = exist('OCTAVE_VERSION', 'builtin') > 0;
end

% MATLAB starts every session from the same seed, and Octave does not.
function seed()
  if is_octave()
    generators = {@rand, @randn, @rande, @randg, @randp};
    for k = 1:numel(generators)
      generators{k}('state', k);
    end
  end
end

function describe(file, name, value, is_listed)
  fprintf(file, '%s is %s of size %s', name, class(value), sprintf('_%d', size(value)));
  if issparse(value)
    [row, column, value] = find(value);
    value = [row(:), column(:), value(:)];
    fprintf(file, ' sparse');
  end
  if ischar(value)
    fprintf(file, ': %s', value(:));
  elseif isnumeric(value) || islogical(value)
    list(file, real(value(:)), is_listed);
    if ~isreal(value)
      list(file, imag(value(:)), is_listed);
    end
  end
  fprintf(file, '\n');
  if iscell(value)
    for k = 1:numel(value)
      describe(file, sprintf('%s{%d}', name, k), value{k}, is_listed);
    end
  elseif isa(value, 'containers.Map')
    describe(file, [name '.keys'], keys(value), is_listed);
    describe(file, [name '.values'], values(value), is_listed);
  elseif isstruct(value)
    fields = fieldnames(value);
    for k = 1:numel(value)
      for f = 1:numel(fields)
        describe(file, sprintf('%s(%d).%s', name, k, fields{f}), value(k).(fields{f}), is_listed);
      end
    end
  end
end

% Many numbers stand as a checksum, which is a number too so that one of timings can be masked.
function list(file, numbers, is_listed)
  if is_listed || numel(numbers) <= 1000 || ~is_octave()
    fprintf(file, ' %.17g', numbers);
    return;
  end
  if isfloat(numbers)
    numbers(isnan(numbers) & ~isna(numbers)) = NaN;
  end
  bytes = typecast(full(numbers), 'uint8');
  digest = hash('md5', char(bytes(:)).');
  fprintf(file, ' with checksum %d', sscanf(digest(1:12), '%lx'));
end
