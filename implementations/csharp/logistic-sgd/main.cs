// Logistic regression by mini-batch descent with weight decay.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;

const double Rate = 0.01;
const double Decay = 0.0001;
const int Epochs = 1000;
const int BatchSize = 10;
const int ReportEvery = 200;
string[] inputs =
    ["age", "michigan", "nebraska", "oklahoma", "income", "conservative", "moderate", "liberal"];

double[] Encode(double age, string state, double income, string politics) =>
    Array.ConvertAll(inputs, name => name switch
    {
        "age" => age / 100,
        "income" => income / 100_000,
        _ => name == state || name == politics ? 1 : 0,
    });

static double Number(string text) => double.TryParse(text, out var value) && double.IsFinite(value)
    ? value
    : throw new FormatException($"not a number: {text}");

(Example[] Train, Example[] Test) ReadPeople(string path)
{
    var rows = File.ReadLines(path).Select(line => line.Split(',')).ToList();
    var header = rows.FirstOrDefault([]);
    int Column(string name) => Array.IndexOf(header, name) is >= 0 and var index
        ? index
        : throw new FormatException($"missing column {name}");
    var (sex, age, state) = (Column("sex"), Column("age"), Column("state"));
    var (income, politics, split) = (Column("income"), Column("politics"), Column("split"));

    if (rows.Find(row => row.Length != header.Length) is { } ragged)
        throw new FormatException($"wrong number of cells: {string.Join(',', ragged)}");
    var splits = rows.Skip(1).ToLookup(
        row => row[split],
        row => new Example(
            Encode(Number(row[age]), row[state], Number(row[income]), row[politics]),
            row[sex] == "F" ? 1 : 0));
    return ([.. splits["train"]], [.. splits["test"]]);
}

// If Exp overflows it gives infinity, and the quotient is rightly 0.
static double Sigmoid(double z) => 1 / (1 + Math.Exp(-z));

static double Probability(Model model, double[] x)
{
    double sum = 0;
    for (int j = 0; j < x.Length; j++)
        sum += model.Weights[j] * x[j];
    return Sigmoid(sum + model.Bias);
}

static void Shuffle(Example[] order, Random generator)
{
    for (int i = 0; i < order.Length; i++)
    {
        int j = generator.Next(i, order.Length);
        (order[i], order[j]) = (order[j], order[i]);
    }
}

static Model Step(Model model, Example[] batch)
{
    var gradient = new double[model.Weights.Length];
    double biasGradient = 0;
    foreach (var (x, y) in batch)
    {
        double error = Probability(model, x) - y;
        for (int j = 0; j < x.Length; j++)
            gradient[j] += error * x[j];
        biasGradient += error;
    }
    return new Model(
        [.. model.Weights.Select((w, j) => w - Rate * gradient[j])],
        model.Bias - Rate * biasGradient);
}

static double MeanSquaredError(Model model, Example[] examples) =>
    examples.Average(row => Math.Pow(Probability(model, row.X) - row.Y, 2));

(Model Model, List<(int Epoch, double Loss)> Losses) Fit(Example[] train)
{
    // The method's generator is this one, which the other ports rebuild by hand.
    var generator = new Random(0);
    double Initial() => 0.02 * generator.NextDouble() - 0.01;
    var model = new Model([.. inputs.Select(_ => Initial())], Initial());

    Example[] order = [.. train];
    List<(int, double)> losses = [];
    for (int epoch = 0; epoch < Epochs; epoch++)
    {
        Shuffle(order, generator);
        model = order.Chunk(BatchSize).Aggregate(model, Step);
        model = model with { Weights = [.. model.Weights.Select(w => w * (1 - Decay))] };
        if (epoch % ReportEvery == 0)
            losses.Add((epoch, MeanSquaredError(model, train)));
    }
    return (model, losses);
}

static Counts Confusion(Model model, Example[] examples)
{
    var counts = new int[2, 2]; // by actual and predicted class
    foreach (var (x, y) in examples)
        counts[y, Probability(model, x) >= 0.5 ? 1 : 0]++;
    return new Counts(counts[0, 0], counts[0, 1], counts[1, 0], counts[1, 1]);
}

static double Ratio(double part, double whole) => whole == 0 ? 0 : part / whole;

static double Accuracy(Counts c) => Ratio(c.TN + c.TP, c.TN + c.FP + c.FN + c.TP);

void Run(string path)
{
    var (train, test) = ReadPeople(path);

    var (model, losses) = Fit(train);
    var counts = Confusion(model, test);
    double precision = Ratio(counts.TP, counts.TP + counts.FP);
    double recall = Ratio(counts.TP, counts.TP + counts.FN);
    var person = Encode(33, "nebraska", 50_000, "conservative");

    Console.WriteLine($"train_count {train.Length}");
    Console.WriteLine($"test_count {test.Length}");
    foreach (var (epoch, loss) in losses)
        Console.WriteLine($"loss_epoch_{epoch} {loss:G15}");
    foreach (var (name, weight) in inputs.Zip(model.Weights))
        Console.WriteLine($"weight_{name} {weight:G15}");
    Console.WriteLine($"bias {model.Bias:G15}");
    Console.WriteLine($"train_accuracy {Accuracy(Confusion(model, train)):G15}");
    Console.WriteLine($"test_accuracy {Accuracy(counts):G15}");
    Console.WriteLine($"true_negative {counts.TN}");
    Console.WriteLine($"false_positive {counts.FP}");
    Console.WriteLine($"false_negative {counts.FN}");
    Console.WriteLine($"true_positive {counts.TP}");
    Console.WriteLine($"precision {precision:G15}");
    Console.WriteLine($"recall {recall:G15}");
    Console.WriteLine($"f1 {Ratio(2 * precision * recall, precision + recall):G15}");
    Console.WriteLine($"probability {Probability(model, person):G15}");
}

static int Fail(string message)
{
    Console.Error.WriteLine(message);
    return 1;
}

// Parsing and formatting otherwise follow the user's language.
CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
if (args is not [var path])
    return Fail("usage: main FILE");
try
{
    Run(path);
    return 0;
}
catch (Exception error) when (error is IOException or UnauthorizedAccessException)
{
    return Fail($"cannot read {path}: {error.Message}");
}
catch (FormatException error)
{
    return Fail(error.Message);
}

record Example(double[] X, int Y);

record Model(double[] Weights, double Bias);

record Counts(int TN, int FP, int FN, int TP);
