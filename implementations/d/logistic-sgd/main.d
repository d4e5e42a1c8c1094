/// Logistic regression by mini-batch descent with weight decay.
module main;

import std.algorithm : countUntil, map, sum, swapAt;
import std.array : split;
import std.conv : to;
import std.exception : enforce, ifThrown;
import std.math : exp, isFinite;
import std.numeric : dotProduct;
import std.range : chunks;
import std.stdio : File, stderr, writefln;
import std.string : chomp;

enum rate = 0.01;
enum decay = 0.0001;
enum epochs = 1000;
enum batchSize = 10;
enum reportEvery = 200;
enum modulus = 2_147_483_647;
immutable inputs = [
    "age", "michigan", "nebraska", "oklahoma", "income", "conservative", "moderate", "liberal"
];

alias Vector = double[inputs.length];
alias Confusion = int[2][2]; /// By actual and predicted class.

struct Example
{
    Vector x;
    bool y;
}

struct Splits
{
    Example[] train, test;
}

struct Model
{
    Vector weights = 0;
    double bias = 0;
}

int wrap(int n)
{
    return n < 0 ? n + modulus : n;
}

/// Knuth's subtractive generator, seeded as .NET's Random(0). Entry 0 is unused.
class Generator
{
    private int[56] table;
    private int first = 0, second = 21;

    this()
    {
        int a = 161_803_398, b = 1;
        table[55] = a;
        foreach (i; 1 .. 55)
        {
            table[21 * i % 55] = b;
            const next = wrap(a - b);
            a = b;
            b = next;
        }
        foreach (_; 0 .. 4)
            foreach (i; 1 .. 56)
                table[i] = wrap(table[i] - table[1 + (i + 30) % 55]);
    }

    double draw()
    {
        first = first % 55 + 1;
        second = second % 55 + 1;
        table[first] = wrap(table[first] - table[second]);
        return double(table[first]) / modulus;
    }
}

Vector encode(double age, string state, double income, string politics)
{
    return [
        age / 100, state == "michigan", state == "nebraska", state == "oklahoma",
        income / 100_000, politics == "conservative", politics == "moderate", politics == "liberal"
    ];
}

size_t column(string[] header, string name)
{
    const index = header.countUntil(name);
    enforce(index >= 0, "missing column " ~ name);
    return index;
}

double number(string text)
{
    const value = text.to!double.ifThrown(double.nan);
    enforce(value.isFinite, "not a number: " ~ text);
    return value;
}

Splits readPeople(string path)
{
    auto file = File(path);
    auto header = file.readln.chomp.split(",");
    const sex = header.column("sex");
    const age = header.column("age");
    const state = header.column("state");
    const income = header.column("income");
    const politics = header.column("politics");
    const part = header.column("split");

    Splits splits;
    foreach (line; file.byLineCopy)
    {
        const row = line.split(",");
        enforce(row.length == header.length, "wrong number of cells: " ~ line);
        const x = encode(row[age].number, row[state], row[income].number, row[politics]);
        (row[part] == "train" ? splits.train : splits.test) ~= Example(x, row[sex] == "F");
    }
    return splits;
}

double sigmoid(double z)
{
    // If exp overflows it gives infinity, and the quotient is rightly 0.
    return 1 / (1 + exp(-z));
}

double probability(Model model, Vector x)
{
    return sigmoid(dotProduct(model.weights[], x[]) + model.bias);
}

void shuffle(Example[] order, Generator generator)
{
    foreach (i; 0 .. order.length)
        order.swapAt(i, i + cast(size_t)(generator.draw * (order.length - i)));
}

void step(ref Model model, Example[] batch)
{
    Model gradient;
    foreach (row; batch)
    {
        const error = model.probability(row.x) - row.y;
        gradient.weights[] += error * row.x[];
        gradient.bias += error;
    }
    model.weights[] -= rate * gradient.weights[];
    model.bias -= rate * gradient.bias;
}

double meanSquaredError(Model model, Example[] examples)
{
    return examples.map!(row => (model.probability(row.x) - row.y) ^^ 2).sum / examples.length;
}

Model fit(Example[] train, out double[] losses)
{
    auto generator = new Generator;
    Model model;
    foreach (ref weight; model.weights)
        weight = 0.02 * generator.draw - 0.01;
    model.bias = 0.02 * generator.draw - 0.01;

    auto order = train.dup;
    foreach (epoch; 0 .. epochs)
    {
        order.shuffle(generator);
        foreach (batch; order.chunks(batchSize))
            model.step(batch);
        model.weights[] *= 1 - decay;
        if (epoch % reportEvery == 0)
            losses ~= model.meanSquaredError(train);
    }
    return model;
}

Confusion confusion(Model model, Example[] examples)
{
    Confusion counts;
    foreach (row; examples)
        counts[row.y][model.probability(row.x) >= 0.5]++;
    return counts;
}

double ratio(double part, double whole)
{
    return whole == 0 ? 0 : part / whole;
}

double accuracy(Confusion counts)
{
    return ratio(counts[0][0] + counts[1][1], counts[0][].sum + counts[1][].sum);
}

void run(string path)
{
    auto people = readPeople(path);

    double[] losses;
    const model = fit(people.train, losses);
    const counts = model.confusion(people.test);
    const precision = ratio(counts[1][1], counts[1][1] + counts[0][1]);
    const recall = ratio(counts[1][1], counts[1][1] + counts[1][0]);
    const person = encode(33, "nebraska", 50_000, "conservative");

    writefln("train_count %d", people.train.length);
    writefln("test_count %d", people.test.length);
    foreach (i, loss; losses)
        writefln("loss_epoch_%d %.15g", i * reportEvery, loss);
    foreach (j, name; inputs)
        writefln("weight_%s %.15g", name, model.weights[j]);
    writefln("bias %.15g", model.bias);
    writefln("train_accuracy %.15g", model.confusion(people.train).accuracy);
    writefln("test_accuracy %.15g", counts.accuracy);
    writefln("true_negative %d", counts[0][0]);
    writefln("false_positive %d", counts[0][1]);
    writefln("false_negative %d", counts[1][0]);
    writefln("true_positive %d", counts[1][1]);
    writefln("precision %.15g", precision);
    writefln("recall %.15g", recall);
    writefln("f1 %.15g", ratio(2 * precision * recall, precision + recall));
    writefln("probability %.15g", model.probability(person));
}

int main(string[] args)
{
    try
    {
        enforce(args.length == 2, "usage: main FILE");
        run(args[1]);
        return 0;
    }
    catch (Exception e)
    {
        stderr.writeln(e.msg);
        return 1;
    }
}
