% Sharpens an image of bytes with a 3-by-3 kernel.
picture = uint8(255 * rand(100, 120));
kernel = [0 -1 0; -1 5 -1; 0 -1 0];
sharp = picture;
for i = 2:size(picture, 1) - 1
    for j = 2:size(picture, 2) - 1
        value = 0;
        for a = -1:1
            for b = -1:1
                value = value + kernel(a + 2, b + 2) * double(picture(i + a, j + b));
            end
        end
        sharp(i, j) = value;
    end
end
fprintf('%d\n', sum(double(sharp(:))));
