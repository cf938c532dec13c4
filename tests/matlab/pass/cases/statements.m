% run: apply --passes repack
% expect: fired repack 2
% expect: refused no-gain
% run: apply --passes 'repack(model=octave)'
% expect: refused no-gain
% expect: unchanged
% run: apply --passes simplify-range,reuse-slice,drop-slice
% expect: fired simplify-range 2
% expect: fired reuse-slice 1
% expect: fired drop-slice 4
% expect: contains A(1:end - 1)
% run: apply --passes preallocate,hoist
% expect: fired hoist 2
% expect: fired preallocate 3
% expect: contains rows_pieces{end + 1} = [k, scale];
% expect: refused no-growth
% expect: refused nothing-invariant
1;
function show(varargin)
  for v = varargin
    x = full(double(v{1}(:)));
    printf("%s %s %s\n", class(v{1}), mat2str(size(v{1})), hash("md5", num2hex([real(x); imag(x); 0])(:).'));
  end
end
function r = front(A, n)
  r = A(1:n) * 2;
end
function r = shifted(A, first)
  r = A((first:4) + 0);
end
function r = solved(M, n)
  r = [];
  for k = 1:n
    r(:, k) = inv(M) * [k; 1];
  end
end
A = (1:8) / 3; B = sqrt(1:8); n = 8; M = magic(4);
R = (B(2:end) + A(1:end-1)) + A(2:n); show(R);
R = sin(A(1:2:n) .* A(1:2:n)) + A(1:2:n); show(R);
R = A(2:n) + (B(2:n) + A((2:end) - 1)); show(R);
R = A(1:n)'; S = M(1:4, :) + 1; T = M(1:n); show(R, S, T);
show(front(A, 8), front(A', 8), front(A, 3), front(M, 16), front(complex(A, 0), 8), front(@(x) x, 2));
show(shifted(A, 2), shifted(A, int8(2)), shifted(A, 5));
show(solved([1 2; 3 5], 0), solved([1 2; 3 5], 1), solved([1 2; 3 5], 7));
rows = []; k = 0;
while k < 9
  k = k + 1; scale = norm(A) / k;
  switch mod(k, 2)
    case 1
      rows = [rows; k, scale];
  end
end
series = 1;
for k = 2:n, series(k) = series(k - 1) * 2; end
sizes = [];
for k = 1:n, sizes(k) = numel(sizes); end
show(rows, series, sizes);
disp(who');
