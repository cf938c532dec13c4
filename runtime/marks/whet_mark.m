function whet_mark(edge, name)
% WHET_MARK  Marks spans for `whet events`. Outside whet it does nothing.
%
%     whet_mark('begin', 'solve');
%     ...
%     whet_mark('end', 'solve');
  file = getenv('WHET_MARKS');
  if isempty(file)
    return;
  end
  if exist('OCTAVE_VERSION', 'builtin')
    stamp = time();
  else
    stamp = posixtime(datetime('now', 'TimeZone', 'UTC'));
  end
  marks = fopen(file, 'a');
  if marks >= 0
    fprintf(marks, '%s %.6f %s\n', edge, stamp, name);
    fclose(marks);
  end
end
