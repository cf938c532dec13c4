function is_first = whet_meter(action, number, value) %#ok<INUSD> whos reads it
% Measures how many bytes of new arrays an expression fills, by the page faults that it causes,
% and marks its evaluation for the event profile.
%
%   whet_meter('start', NUMBER)            true the first time for this number
%   whet_meter('stop', NUMBER, VALUE)      after the engine has evaluated VALUE
%   whet_meter('expect', NUMBER, VALUE)    a model predicts that VALUE is one of those arrays
%
% Lines of the action, the number and pages or bytes go to the file that WHET_METER names.
  persistent seen before
  if strcmp(action, 'start')
    is_first = ~any(seen == number);
    if is_first
      mlock();
      seen(end + 1) = number;
      whet_mark('begin', sprintf('whet_meter %d', number));
      before = faults();
    end
    return;
  end
  amount = faults() - before;
  if strcmp(action, 'expect')
    about = whos('value');
    amount = about.bytes;
  else
    whet_mark('end', sprintf('whet_meter %d', number));
  end
  file = fopen(getenv('WHET_METER'), 'a');
  fprintf(file, '%s %d %d\n', action, number, amount);
  fclose(file);
end

% The tenth field of /proc/self/stat counts minor faults. The second is a name in parentheses.
function count = faults()
  file = fopen('/proc/self/stat');
  line = fgetl(file);
  fclose(file);
  fields = sscanf(line(find(line == ')', 1, 'last') + 4:end), '%f', 7);
  count = fields(7);
end
