// Accessors are analysed even where nothing public leads to their private members.
// run: apply --passes interchange
// expect: fired interchange 2
#include <cstdio>
#include <vector>

class Mesh {
public:
    explicit Mesh(int n) : zones_(n) { for (int i = 0; i <= n; i++) starts_.push_back(i * i); }
    int &zones() { return zones_; }
    int corners(int zone) { return starts_[zone + 1] - starts_[zone]; }
private:
    int zones_;
    std::vector<int> starts_;
};

double a[5][5];

void by_count(Mesh &mesh, int n)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            a[i][j] += mesh.corners(i) * j;
}

void by_size(Mesh &mesh)
{
    for (int j = 0; j < mesh.zones(); j++)
        for (int i = 0; i < mesh.zones(); i++)
            a[i][j] *= 0.5 + i;
}

int main()
{
    for (int n = 0; n <= 5; n++) {
        Mesh mesh(n);
        by_count(mesh, n), by_size(mesh);
        std::printf("%a %a\n", a[1][2], a[4][3]);
    }
}
