% run: apply --passes tile
% expect: refused arrays-grow
% run: apply --passes vectorize
% expect: refused growth
% run: apply --passes 'repack(model=missing)'
% expect: refused no-model
function y = refusals(x, z, at)
  for i = 1:numel(x)
    z(at(i)) = numel(z);
  end
  y = z(1:2, 1) + x(2:3);
end
