// Logistic regression by full-batch gradient descent.

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

constexpr double rate = 0.5;
constexpr int steps = 1000;

using Vector = std::array<double, 3>;

struct Student {
    double hours, sleep;
    bool passed;
};

struct Example {
    Vector x;
    bool y;
};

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
std::pair<std::vector<Student>, std::vector<Student>> read_students(const std::string& path) {
    std::ifstream file{path};
    if (!file) throw std::system_error{errno, std::generic_category(), "cannot read " + path};
    const auto header = read_fields(file);
    const auto column = [&](const std::string& name) {
        const auto found = std::ranges::find(header, name);
        if (found == header.end()) throw std::runtime_error{"missing column " + name};
        return found - header.begin();
    };
    const auto hours = column("hours"), sleep = column("sleep");
    const auto passed = column("passed"), split = column("split");

    std::vector<Student> train, test;
    for (auto row = read_fields(file); file; row = read_fields(file)) {
        if (row.size() != header.size())
            throw std::runtime_error{"wrong number of cells in a row of " + path};
        auto& students = row[split] == "train" ? train : test;
        students.push_back({number(row[hours]), number(row[sleep]), number(row[passed]) == 1});
    }
    return {std::move(train), std::move(test)};
}

// A function that gives a student's z-score for one feature.
auto z_score(std::span<const Student> train, double Student::*feature) {
    double sum = 0, squares = 0;
    for (const auto& student : train) sum += student.*feature;
    const double mean = sum / train.size();
    for (const auto& student : train) squares += std::pow(student.*feature - mean, 2);
    const double deviation = std::sqrt(squares / (train.size() - 1));
    return [=](const Student& student) { return (student.*feature - mean) / deviation; };
}

std::vector<Example> standardise(std::span<const Student> students,
                                 std::span<const Student> train) {
    const auto hours = z_score(train, &Student::hours);
    const auto sleep = z_score(train, &Student::sleep);
    std::vector<Example> examples;
    for (const auto& s : students) examples.push_back({{1, hours(s), sleep(s)}, s.passed});
    return examples;
}

double sigmoid(double z) {
    // If exp overflows it gives infinity, and the quotient is rightly 0.
    return 1 / (1 + std::exp(-z));
}

double score(const Vector& weights, const Vector& x) {
    return std::inner_product(weights.begin(), weights.end(), x.begin(), 0.0);
}

Vector step(Vector weights, std::span<const Example> train) {
    Vector gradient{};
    for (const auto& [x, y] : train) {
        const double error = sigmoid(score(weights, x)) - y;
        for (std::size_t j = 0; j < x.size(); ++j) gradient[j] += error * x[j];
    }
    for (std::size_t j = 0; j < weights.size(); ++j)
        weights[j] -= rate * gradient[j] / train.size();
    return weights;
}

double log_loss(const Vector& weights, std::span<const Example> train) {
    double sum = 0;
    for (const auto& [x, y] : train) {
        const double z = score(weights, x);
        sum += std::max(z, 0.0) - y * z + std::log1p(std::exp(-std::abs(z)));
    }
    return sum / train.size();
}

int main(int argc, char* argv[]) try {
    if (argc != 2) throw std::runtime_error{"usage: main FILE"};
    const auto [train_students, test_students] = read_students(argv[1]);
    const auto train = standardise(train_students, train_students);
    const auto test = standardise(test_students, train_students);

    Vector weights{};
    for (int i = 0; i < steps; ++i) weights = step(weights, train);
    const auto correct = std::ranges::count_if(test, [&](const Example& row) {
        return (sigmoid(score(weights, row.x)) >= 0.5) == row.y;
    });

    std::cout << std::setprecision(15)
              << "train_count " << train.size() << '\n'
              << "test_count " << test.size() << '\n'
              << "intercept " << weights[0] << '\n'
              << "weight_hours " << weights[1] << '\n'
              << "weight_sleep " << weights[2] << '\n'
              << "log_loss " << log_loss(weights, train) << '\n'
              << "correct " << correct << '\n'
              << "accuracy " << static_cast<double>(correct) / test.size() << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
