/// Logistic regression by full-batch gradient descent.
module main;

import std.algorithm : count, countUntil, map, max, sum;
import std.array : array, split;
import std.conv : to;
import std.exception : enforce, ifThrown;
import std.math : abs, exp, isFinite, log1p, sqrt;
import std.stdio : File, stderr, writefln;
import std.string : chomp;

enum rate = 0.5;
enum steps = 1000;

alias Vector = double[3];

struct Student
{
    double hours, sleep, passed;
}

struct Splits
{
    Student[] train, test;
}

struct Example
{
    Vector x;
    double y;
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

Splits readStudents(string path)
{
    auto file = File(path);
    auto header = file.readln.chomp.split(",");
    const hours = header.column("hours");
    const sleep = header.column("sleep");
    const passed = header.column("passed");
    const part = header.column("split");

    Splits splits;
    foreach (line; file.byLineCopy)
    {
        const row = line.split(",");
        enforce(row.length == header.length, "wrong number of cells: " ~ line);
        const student = Student(row[hours].number, row[sleep].number, row[passed].number);
        (row[part] == "train" ? splits.train : splits.test) ~= student;
    }
    return splits;
}

/// A function that gives a value's z-score among these.
double delegate(double) zScore(double[] values)
{
    const mean = values.sum / values.length;
    const deviation = sqrt(values.map!(v => (v - mean) ^^ 2).sum / (values.length - 1));
    return value => (value - mean) / deviation;
}

Example[] standardise(Student[] students, Student[] train)
{
    const hours = zScore(train.map!(s => s.hours).array);
    const sleep = zScore(train.map!(s => s.sleep).array);
    return students.map!(s => Example([1, hours(s.hours), sleep(s.sleep)], s.passed)).array;
}

double sigmoid(double z)
{
    // If exp overflows it gives infinity, and the quotient is rightly 0.
    return 1 / (1 + exp(-z));
}

double score(Vector weights, Vector x)
{
    return weights[0] * x[0] + weights[1] * x[1] + weights[2] * x[2];
}

void step(ref Vector weights, Example[] train)
{
    Vector gradient = 0;
    foreach (row; train)
        gradient[] += (sigmoid(score(weights, row.x)) - row.y) * row.x[];
    weights[] -= rate * gradient[] / double(train.length);
}

double logLoss(Vector weights, Example[] train)
{
    double total = 0;
    foreach (row; train)
    {
        const z = score(weights, row.x);
        total += max(z, 0) - row.y * z + log1p(exp(-abs(z)));
    }
    return total / train.length;
}

void run(string path)
{
    auto students = readStudents(path);
    auto train = standardise(students.train, students.train);
    auto test = standardise(students.test, students.train);

    Vector weights = 0;
    foreach (_; 0 .. steps)
        step(weights, train);
    const correct = test.count!(row => (sigmoid(score(weights, row.x)) >= 0.5) == (row.y == 1));

    writefln("train_count %d", train.length);
    writefln("test_count %d", test.length);
    writefln("intercept %.15g", weights[0]);
    writefln("weight_hours %.15g", weights[1]);
    writefln("weight_sleep %.15g", weights[2]);
    writefln("log_loss %.15g", logLoss(weights, train));
    writefln("correct %d", correct);
    writefln("accuracy %.15g", double(correct) / test.length);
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
