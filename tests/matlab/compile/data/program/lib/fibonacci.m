function f = fibonacci(n)
  f = n;
  if n < 2
    return;
  end
  f = fibonacci(n - 1) + fibonacci(n - 2);
end
