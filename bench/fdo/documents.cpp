// documents SEED ROUNDS: makes up a JSON text, then parses it with nlohmann/json and prints it
// again ROUNDS times. The seed decides the text's shape, and how common each kind of value is.
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>

#include <nlohmann/json.hpp>

struct Author {
    std::minstd_rand dice;
    std::discrete_distribution<int> kinds;
    std::string text;

    explicit Author(unsigned seed)
        : dice(seed), kinds(7, 0, 1, [this](double) { return 1 + dice() % 9; })
    {
    }

    void word()
    {
        text += '"';
        for (int i = 2 + dice() % 12; i > 0; i--)
            text += dice() % 60 ? std::string(1, 'a' + dice() % 26) : "\\n";
        text += '"';
    }

    void list(int depth, int count, bool has_keys)
    {
        text += has_keys ? '{' : '[';
        for (int i = 0; i < count; i++) {
            text += i ? ", " : "";
            if (has_keys) {
                word();
                text += ": ";
            }
            value(depth + 1);
        }
        text += has_keys ? '}' : ']';
    }

    void value(int depth)
    {
        int kind = kinds(dice);
        if (kind < 2 && depth < 4)
            list(depth, dice() % 8, kind);
        else if (kind < 4)
            word();
        else if (kind == 4)
            text += std::to_string(dice() % 100000);
        else if (kind == 5)
            text += std::to_string(dice() % 100000 / 64.0);
        else
            text += dice() % 2 ? "true" : "null";
    }
};

int main(int count, char **words)
{
    if (count != 3)
        return 2;
    Author author(atoi(words[1]));
    author.list(0, 6000, true);
    size_t size = 0;
    for (int round = atoi(words[2]); round > 0; round--)
        size += nlohmann::json::parse(author.text).dump(2).size();
    printf("%zu bytes in, %zu out\n", author.text.size(), size);
}
