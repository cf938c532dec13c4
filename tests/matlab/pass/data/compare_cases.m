function compare_cases(folders)
  % Runs old.m and new.m of each folder, and prints a line with the folder and the verdict.
  warning('off', 'all');
  start = path();
  for folder = folders
    setenv('CASE', folder{1});
    [old, failure] = outcome(folder{1}, 'old.m', start);
    verdict = 'invalid';
    if isempty(failure)
      [new, failure] = outcome(folder{1}, 'new.m', start);
      verdict = ['wrong: fails with ', strtok(failure, "\n")];
      if isempty(failure)
        verdict = compare(old, new);
      end
    end
    printf('%s %s\n', folder{1}, verdict);
    fflush(stdout);
  end
end

function [variables, failure] = outcome(folder, file, start)
  variables = [];
  failure = '';
  rand('state', 1);
  try
    variables = workspace_after([folder, '/before.m'], [folder, '/', file], [folder, '/after.m']);
    variables.next_random_number = rand();
  catch problem
    failure = problem.message;
  end
  if ~strcmp(path(), start)
    rmpath(strsplit(path(), pathsep()){strncmp(strsplit(path(), pathsep()), folder, numel(folder))});
    clear('-f', regexprep(glob([folder, '/lib/{,*/}*.m']), '.*/|\.m$', ''){:});
  end
end

function case_variables = workspace_after(varargin)
  source(varargin{1});
  source(varargin{2});
  source(varargin{3});
  clear varargin ans;
  for case_name = who()'
    case_variables.(case_name{1}) = eval(case_name{1});
  end
  case_variables.none = [];
end

function verdict = compare(old, new)
  verdict = 'same';
  if numfields(old) ~= numfields(new)
    verdict = 'wrong: other variables are left';
  end
  for [value, name] = old
    if ~isfield(new, name) || ~is_same(value, new.(name))
      verdict = ['wrong: differs in ', name];
    end
  end
end
