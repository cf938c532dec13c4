% The rewrite in the midst of awkward syntax must land in the right place.
% run: apply
% expect: unchanged
% run: apply --passes vectorize
% expect: fired vectorize 2
% expect: contains endif
%{
for k = 1:20, hidden(k) = k; end
  %{
  it's nested
  %}
%}
a = [1 -2, 3 - 4; 5' 6 ...  it's a comment
     -7];
format long
c = {a', 'it''s', "say \"%\"", @(x) x' * 2, [a(end, end) (1)]};
s.("name") = c{end}(end); # a comment
unwind_protect
  s.name += 2 ^ -1';
unwind_protect_cleanup
  disp hello
end_unwind_protect
n = 20; if !isempty(a), for k = 1:n, r(k) = k / 3; end, elseif n != 2, r = 0; endif
do n--; until n < 12
switch n, case {11, 'x'}
    for k = 1:n   # counts
        q(k) = ...
            r(k) * 2;  # doubles
    endfor
  otherwise
    q = 0;
endswitch
disp([size(a), s.name, r, q]);
