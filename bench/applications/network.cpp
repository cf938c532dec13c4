// A dense network that classifies batches of samples. Each neuron is an ordered sum.
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace
{

std::vector<float> noise(std::size_t count, unsigned seed)
{
    std::vector<float> values(count);
    for (float &value : values) {
        seed = seed * 1664525U + 1013904223U;
        value = static_cast<float>(seed >> 8) / 16777216.0F - 0.5F;
    }
    return values;
}

class Layer
{
  public:
    Layer(int inputs, int outputs, unsigned seed)
        : inputs_(inputs), outputs_(outputs), weights_(noise(inputs * outputs, seed)),
          biases_(noise(outputs, seed + 1))
    {
    }

    void forward(const std::vector<float> &in, std::vector<float> &out, int samples) const
    {
        out.resize(samples * outputs_);
        for (int s = 0; s < samples; s++) {
            for (int o = 0; o < outputs_; o++) {
                float sum = biases_[o];
                for (int i = 0; i < inputs_; i++)
                    sum += weights_[o * inputs_ + i] * in[s * inputs_ + i];
                out[s * outputs_ + o] = sum > 0 ? sum : 0.1F * sum;
            }
        }
    }

  private:
    int inputs_, outputs_;
    std::vector<float> weights_, biases_;
};

} // namespace

int main(int argc, char **argv)
{
    const int samples = argc > 1 ? std::atoi(argv[1]) : 200;
    const std::vector<int> sizes = {196, 128, 64, 10};
    std::vector<Layer> layers;
    for (std::size_t k = 0; k + 1 < sizes.size(); k++)
        layers.emplace_back(sizes[k], sizes[k + 1], 10 * k + 1);

    double checksum = 0;
    for (unsigned batch = 0; batch < 300; batch++) {
        std::vector<float> in = noise(samples * sizes[0], batch), out;
        for (const Layer &layer : layers) {
            layer.forward(in, out, samples);
            in.swap(out);
        }
        for (float score : in)
            checksum += score;
    }
    std::printf("checksum %.15e\n", checksum);
}
