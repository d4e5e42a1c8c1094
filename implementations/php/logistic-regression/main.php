<?php

// Logistic regression by full-batch gradient descent.

declare(strict_types=1);

const RATE = 0.5;
const STEPS = 1000;
const COLUMNS = ['hours', 'sleep', 'passed', 'split'];

final readonly class Student
{
    public function __construct(public float $hours, public float $sleep, public int $passed) {}
}

final readonly class Example
{
    /** @param list<float> $x */
    public function __construct(public array $x, public int $y) {}
}

function fail(string $message): never
{
    fwrite(STDERR, "$message\n");
    exit(1);
}

/** @return list<array<string, string>> each row's fields by column name */
function readRows(string $path): array
{
    $lines = @file($path, FILE_IGNORE_NEW_LINES)
        ?: fail("cannot read $path: " . (error_get_last()['message'] ?? 'it is empty'));
    $header = explode(',', array_shift($lines));
    foreach (array_diff(COLUMNS, $header) as $name) {
        fail("missing column $name");
    }
    $rows = [];
    foreach ($lines as $line) {
        $cells = explode(',', $line);
        if (count($cells) !== count($header)) {
            fail("wrong number of cells: $line");
        }
        $rows[] = array_combine($header, $cells);
    }
    return $rows;
}

function number(string $text): float
{
    return is_numeric($text) ? (float) $text : fail("not a number: $text");
}

/** @return array{list<Student>, list<Student>} the training rows and the test rows */
function readStudents(string $path): array
{
    $splits = ['train' => [], 'test' => []];
    foreach (readRows($path) as $row) {
        $passed = (int) number($row['passed']);
        $student = new Student(number($row['hours']), number($row['sleep']), $passed);
        $splits[$row['split']][] = $student;
    }
    return [$splits['train'], $splits['test']];
}

/** A function from a value to its z-score within the sample. */
function scaler(array $sample): Closure
{
    $mean = array_sum($sample) / count($sample);
    $squares = array_map(fn ($value) => ($value - $mean) ** 2, $sample);
    $deviation = sqrt(array_sum($squares) / (count($sample) - 1));
    return fn (float $value): float => ($value - $mean) / $deviation;
}

function standardise(array $students, array $train): array
{
    $hours = scaler(array_column($train, 'hours'));
    $sleep = scaler(array_column($train, 'sleep'));
    return array_map(
        fn (Student $s) => new Example([1.0, $hours($s->hours), $sleep($s->sleep)], $s->passed),
        $students,
    );
}

function sigmoid(float $z): float
{
    // exp overflows to INF, which gives the 0 that is wanted.
    return 1 / (1 + exp(-$z));
}

function score(array $weights, array $x): float
{
    return $weights[0] * $x[0] + $weights[1] * $x[1] + $weights[2] * $x[2];
}

function step(array $weights, array $train): array
{
    $gradient = [0.0, 0.0, 0.0];
    foreach ($train as $example) {
        $error = sigmoid(score($weights, $example->x)) - $example->y;
        foreach ($example->x as $j => $input) {
            $gradient[$j] += $error * $input;
        }
    }
    return array_map(fn ($w, $g) => $w - RATE * $g / count($train), $weights, $gradient);
}

function logLoss(array $weights, array $train): float
{
    $total = 0.0;
    foreach ($train as $example) {
        $z = score($weights, $example->x);
        $total += max($z, 0) - $example->y * $z + log1p(exp(-abs($z)));
    }
    return $total / count($train);
}

function main(array $argv): void
{
    if (count($argv) !== 2) {
        fail('usage: main.php FILE');
    }
    [$trainStudents, $testStudents] = readStudents($argv[1]);
    $train = standardise($trainStudents, $trainStudents);
    $test = standardise($testStudents, $trainStudents);

    $weights = [0.0, 0.0, 0.0];
    for ($i = 0; $i < STEPS; $i++) {
        $weights = step($weights, $train);
    }
    $isRight = fn (Example $e) => (int) (sigmoid(score($weights, $e->x)) >= 0.5) === $e->y;
    $correct = count(array_filter($test, $isRight));

    printf("train_count %d\n", count($train));
    printf("test_count %d\n", count($test));
    printf("intercept %.15g\n", $weights[0]);
    printf("weight_hours %.15g\n", $weights[1]);
    printf("weight_sleep %.15g\n", $weights[2]);
    printf("log_loss %.15g\n", logLoss($weights, $train));
    printf("correct %d\n", $correct);
    printf("accuracy %.15g\n", $correct / count($test));
}

main($argv);
