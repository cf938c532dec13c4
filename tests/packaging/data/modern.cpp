// A header that the library of gcc 12 lacks.
#include <format>
#include <string>

std::string clear(double a[90][90])
{
    for (int j = 0; j < 90; j++)
        for (int i = 0; i < 90; i++)
            a[i][j] = 0;
    return std::format("{}", a[1][1]);
}
