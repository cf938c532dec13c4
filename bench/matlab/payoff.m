% The price of an Asian call option, by Monte Carlo.
paths = 6000; days = 20;
rate = 0.05; volatility = 0.2; strike = 100; dt = 1 / days;
total = 0;
for p = 1:paths
    price = 100;
    running = 0;
    for day = 1:days
        price = price * exp((rate - volatility^2 / 2) * dt + volatility * sqrt(dt) * randn);
        running = running + price;
    end
    total = total + max(running / days - strike, 0);
end
fprintf('%.17g\n', exp(-rate) * total / paths);
