// Logistic regression by full-batch gradient descent.

using System;
using System.Globalization;
using System.IO;
using System.Linq;

const double Rate = 0.5;
const int Steps = 1000;

static double Number(string text) => double.TryParse(text, out var value) && double.IsFinite(value)
    ? value
    : throw new FormatException($"not a number: {text}");

static (Student[] Train, Student[] Test) ReadStudents(string path)
{
    var rows = File.ReadLines(path).Select(line => line.Split(',')).ToList();
    var header = rows.FirstOrDefault([]);
    int Column(string name) => Array.IndexOf(header, name) is >= 0 and var index
        ? index
        : throw new FormatException($"missing column {name}");
    var (hours, sleep) = (Column("hours"), Column("sleep"));
    var (passed, split) = (Column("passed"), Column("split"));

    if (rows.Find(row => row.Length != header.Length) is { } ragged)
        throw new FormatException($"wrong number of cells: {string.Join(',', ragged)}");
    var splits = rows.Skip(1).ToLookup(
        row => row[split],
        row => new Student(Number(row[hours]), Number(row[sleep]), (int)Number(row[passed])));
    return ([.. splits["train"]], [.. splits["test"]]);
}

// A function that gives a student's z-score for one feature.
static Func<Student, double> ZScore(Student[] train, Func<Student, double> feature)
{
    double mean = train.Average(feature);
    double squares = train.Sum(student => Math.Pow(feature(student) - mean, 2));
    double deviation = Math.Sqrt(squares / (train.Length - 1));
    return student => (feature(student) - mean) / deviation;
}

static Example[] Standardise(Student[] students, Student[] train)
{
    var hours = ZScore(train, student => student.Hours);
    var sleep = ZScore(train, student => student.Sleep);
    return [.. students.Select(s => new Example([1, hours(s), sleep(s)], s.Passed))];
}

// If Exp overflows it gives infinity, and the quotient is rightly 0.
static double Sigmoid(double z) => 1 / (1 + Math.Exp(-z));

static double Score(double[] weights, double[] x) =>
    weights[0] * x[0] + weights[1] * x[1] + weights[2] * x[2];

static double[] Step(double[] weights, Example[] train)
{
    var gradient = new double[weights.Length];
    foreach (var (x, y) in train)
    {
        double error = Sigmoid(Score(weights, x)) - y;
        for (int j = 0; j < x.Length; j++)
            gradient[j] += error * x[j];
    }
    return [.. weights.Zip(gradient, (w, g) => w - Rate * g / train.Length)];
}

static double LogLoss(double[] weights, Example[] train) => train.Average(row =>
{
    double z = Score(weights, row.X);
    return Math.Max(z, 0) - row.Y * z + Math.Log(1 + Math.Exp(-Math.Abs(z)));
});

static void Run(string path)
{
    var students = ReadStudents(path);
    var train = Standardise(students.Train, students.Train);
    var test = Standardise(students.Test, students.Train);

    double[] weights = [0, 0, 0];
    for (int i = 0; i < Steps; i++)
        weights = Step(weights, train);
    int correct = test.Count(row => (Sigmoid(Score(weights, row.X)) >= 0.5) == (row.Y == 1));

    Console.WriteLine($"train_count {train.Length}");
    Console.WriteLine($"test_count {test.Length}");
    Console.WriteLine($"intercept {weights[0]:G15}");
    Console.WriteLine($"weight_hours {weights[1]:G15}");
    Console.WriteLine($"weight_sleep {weights[2]:G15}");
    Console.WriteLine($"log_loss {LogLoss(weights, train):G15}");
    Console.WriteLine($"correct {correct}");
    Console.WriteLine($"accuracy {(double)correct / test.Length:G15}");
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

record Student(double Hours, double Sleep, int Passed);

record Example(double[] X, int Y);
