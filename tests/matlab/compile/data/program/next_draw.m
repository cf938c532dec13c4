function x = next_draw()
  global draws
  draws = draws + 1;
  x = rand;
end
