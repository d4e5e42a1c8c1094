// Logistic regression by mini-batch descent with weight decay.

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <map>
#include <numeric>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

constexpr double rate = 0.01;
constexpr double decay = 0.0001;
constexpr int epochs = 1000;
constexpr std::size_t batch_size = 10;
constexpr int report_every = 200;
constexpr std::int32_t modulus = 2'147'483'647;
constexpr std::array inputs{
    "age", "michigan", "nebraska", "oklahoma", "income", "conservative", "moderate", "liberal",
};

using Vector = std::array<double, inputs.size()>;

struct Example {
    Vector x;
    bool y;
};

struct Model {
    Vector weights{};
    double bias{};
};

struct Confusion {
    int tn{}, fp{}, fn{}, tp{};
};

// Knuth's subtractive generator, seeded as .NET's Random(0). Entry 0 is unused.
class Generator {
public:
    Generator() {
        std::int32_t a = 161'803'398, b = 1;
        table[55] = a;
        for (int i = 1; i <= 54; ++i) {
            table[21 * i % 55] = b;
            a = std::exchange(b, wrap(a - b));
        }
        for (int pass = 0; pass < 4; ++pass)
            for (int i = 1; i <= 55; ++i) table[i] = wrap(table[i] - table[1 + (i + 30) % 55]);
    }

    double draw() {
        first = first % 55 + 1;
        second = second % 55 + 1;
        table[first] = wrap(table[first] - table[second]);
        return static_cast<double>(table[first]) / modulus;
    }

private:
    static std::int32_t wrap(std::int32_t n) { return n < 0 ? n + modulus : n; }

    std::array<std::int32_t, 56> table{};
    int first = 0, second = 21;
};

Vector encode(double age, std::string_view state, double income, std::string_view politics) {
    const auto is = [&](const char* name) { return name == state || name == politics ? 1.0 : 0.0; };
    return {age / 100,        is("michigan"),     is("nebraska"), is("oklahoma"),
            income / 100'000, is("conservative"), is("moderate"), is("liberal")};
}

// The next line's fields: none at the end of the file.
std::vector<std::string> read_fields(std::istream& file) {
    std::string line;
    std::getline(file, line);
    std::istringstream stream{line};
    std::vector<std::string> fields;
    for (std::string field; std::getline(stream, field, ',');) fields.push_back(field);
    return fields;
}

double number(const std::string& text) {
    std::istringstream stream{text};
    double value;
    if (!(stream >> value) || !stream.eof()) throw std::runtime_error{"not a number: " + text};
    return value;
}

// The training rows and the test rows.
std::pair<std::vector<Example>, std::vector<Example>> read_people(const std::string& path) {
    std::ifstream file{path};
    if (!file) throw std::system_error{errno, std::generic_category(), "cannot read " + path};
    const auto header = read_fields(file);
    const auto column = [&](const std::string& name) {
        const auto found = std::ranges::find(header, name);
        if (found == header.end()) throw std::runtime_error{"missing column " + name};
        return found - header.begin();
    };
    const auto sex = column("sex"), age = column("age"), state = column("state");
    const auto income = column("income"), politics = column("politics"), split = column("split");

    std::vector<Example> train, test;
    for (auto row = read_fields(file); file; row = read_fields(file)) {
        if (row.size() != header.size())
            throw std::runtime_error{"wrong number of cells in a row of " + path};
        const auto x = encode(number(row[age]), row[state], number(row[income]), row[politics]);
        auto& examples = row[split] == "train" ? train : test;
        examples.push_back({x, row[sex] == "F"});
    }
    return {std::move(train), std::move(test)};
}

double sigmoid(double z) {
    // If exp overflows it gives infinity, and the quotient is rightly 0.
    return 1 / (1 + std::exp(-z));
}

double probability(const Model& model, const Vector& x) {
    return sigmoid(std::inner_product(x.begin(), x.end(), model.weights.begin(), 0.0) + model.bias);
}

void shuffle(std::span<Example> order, Generator& generator) {
    for (std::size_t i = 0; i < order.size(); ++i) {
        const auto j = i + static_cast<std::size_t>(generator.draw() * (order.size() - i));
        std::swap(order[i], order[j]);
    }
}

Model step(Model model, std::span<const Example> batch) {
    Model gradient;
    for (const auto& [x, y] : batch) {
        const double error = probability(model, x) - y;
        for (std::size_t j = 0; j < inputs.size(); ++j) gradient.weights[j] += error * x[j];
        gradient.bias += error;
    }
    for (std::size_t j = 0; j < inputs.size(); ++j) model.weights[j] -= rate * gradient.weights[j];
    model.bias -= rate * gradient.bias;
    return model;
}

double mean_squared_error(const Model& model, std::span<const Example> examples) {
    double sum = 0;
    for (const auto& [x, y] : examples) sum += std::pow(probability(model, x) - y, 2);
    return sum / examples.size();
}

// The trained model, and the loss by epoch.
std::pair<Model, std::map<int, double>> fit(const std::vector<Example>& train) {
    Generator generator;
    Model model;
    for (double& weight : model.weights) weight = 0.02 * generator.draw() - 0.01;
    model.bias = 0.02 * generator.draw() - 0.01;

    auto order = train;
    std::map<int, double> losses;
    for (int epoch = 0; epoch < epochs; ++epoch) {
        shuffle(order, generator);
        for (std::size_t start = 0; start < order.size(); start += batch_size) {
            const auto count = std::min(batch_size, order.size() - start);
            model = step(model, std::span{order}.subspan(start, count));
        }
        for (double& weight : model.weights) weight *= 1 - decay;
        if (epoch % report_every == 0) losses[epoch] = mean_squared_error(model, train);
    }
    return {model, losses};
}

Confusion confusion(const Model& model, std::span<const Example> examples) {
    Confusion counts;
    for (const auto& [x, y] : examples) {
        if (probability(model, x) >= 0.5)
            ++(y ? counts.tp : counts.fp);
        else
            ++(y ? counts.fn : counts.tn);
    }
    return counts;
}

double ratio(double part, double whole) { return whole == 0 ? 0 : part / whole; }

double accuracy(const Confusion& c) { return ratio(c.tn + c.tp, c.tn + c.fp + c.fn + c.tp); }

int main(int argc, char* argv[]) try {
    if (argc != 2) throw std::runtime_error{"usage: main FILE"};
    const auto [train, test] = read_people(argv[1]);

    const auto [model, losses] = fit(train);
    const auto counts = confusion(model, test);
    const double precision = ratio(counts.tp, counts.tp + counts.fp);
    const double recall = ratio(counts.tp, counts.tp + counts.fn);
    const auto person = encode(33, "nebraska", 50'000, "conservative");

    std::cout << std::setprecision(15)
              << "train_count " << train.size() << '\n'
              << "test_count " << test.size() << '\n';
    for (const auto& [epoch, loss] : losses)
        std::cout << "loss_epoch_" << epoch << ' ' << loss << '\n';
    for (std::size_t j = 0; j < inputs.size(); ++j)
        std::cout << "weight_" << inputs[j] << ' ' << model.weights[j] << '\n';
    std::cout << "bias " << model.bias << '\n'
              << "train_accuracy " << accuracy(confusion(model, train)) << '\n'
              << "test_accuracy " << accuracy(counts) << '\n'
              << "true_negative " << counts.tn << '\n'
              << "false_positive " << counts.fp << '\n'
              << "false_negative " << counts.fn << '\n'
              << "true_positive " << counts.tp << '\n'
              << "precision " << precision << '\n'
              << "recall " << recall << '\n'
              << "f1 " << ratio(2 * precision * recall, precision + recall) << '\n'
              << "probability " << probability(model, person) << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
