% run: apply
% expect: unchanged
% run: explain --json
% expect: json [.statements[].line] == [18, 20]
classdef (Sealed) Shape < handle & other.Base
  properties (Access = private)
    values (1, :) double {mustBeFinite} = [1 2
                                           3 4]';
  end
  events, Changed, end
  methods (Static)
    declared(x)
    function r = scaled(x, options)
      arguments
        x (:, 1) double
        options.by = 2
      end
      [~, r] = deal("C:\", ?handle); function nested, end
      hold on
      r = x + options.by;
    end
  end
end
