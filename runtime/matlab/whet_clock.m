function is_timing = whet_clock(timer, scope, rest)
% Passes TIMER on to whet_run, unless it is 0, and says whether the statements of a loop or a
% function, the SCOPE, are still worth timing. They are as long as that costs little. After that a
% loop's time goes to the timer REST.
  persistent probes first started
  if isempty(started)
    mlock();
    started = tic();
  end
  if timer ~= 0
    whet_run(timer);
  end
  if scope > numel(probes) || probes(scope) == 0
    probes(scope) = 0;
    first(scope) = toc(started);
  end
  is_timing = probes(scope) < 1000 + 500 * (toc(started) - first(scope));
  if is_timing
    probes(scope) = probes(scope) + 1;
  elseif rest ~= 0
    whet_run(rest);
  end
end
