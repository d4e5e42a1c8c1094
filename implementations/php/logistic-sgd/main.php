<?php

// Logistic regression by mini-batch descent with weight decay.

declare(strict_types=1);

// PHP has a Generator and a shuffle of its own; a namespace frees both names.
namespace LogisticSgd;

const RATE = 0.01;
const DECAY = 0.0001;
const EPOCHS = 1000;
const BATCH_SIZE = 10;
const REPORT_EVERY = 200;
const MODULUS = 2147483647;
const STATES = ['michigan', 'nebraska', 'oklahoma'];
const POLITICS = ['conservative', 'moderate', 'liberal'];
const INPUTS = ['age', ...STATES, 'income', ...POLITICS];
const COLUMNS = ['sex', 'age', 'state', 'income', 'politics', 'split'];

final readonly class Example
{
    /** @param list<float> $x */
    public function __construct(public array $x, public int $y) {}
}

final readonly class Model
{
    /** @param list<float> $weights */
    public function __construct(public array $weights, public float $bias) {}
}

/** Knuth's subtractive generator, seeded as .NET's Random(0). Entry 0 is unused. */
final class Generator
{
    private array $table;
    private int $first = 0;
    private int $second = 21;

    public function __construct()
    {
        $this->table = array_fill(0, 56, 0);
        $this->table[55] = $a = 161803398;
        $b = 1;
        for ($i = 1; $i <= 54; $i++) {
            $this->table[21 * $i % 55] = $b;
            [$a, $b] = [$b, self::wrap($a - $b)];
        }
        for ($pass = 0; $pass < 4; $pass++) {
            for ($i = 1; $i <= 55; $i++) {
                $this->subtract($i, 1 + ($i + 30) % 55);
            }
        }
    }

    public function draw(): float
    {
        $this->first = $this->first % 55 + 1;
        $this->second = $this->second % 55 + 1;
        return $this->subtract($this->first, $this->second) / MODULUS;
    }

    private function subtract(int $i, int $j): int
    {
        return $this->table[$i] = self::wrap($this->table[$i] - $this->table[$j]);
    }

    private static function wrap(int $n): int
    {
        return $n < 0 ? $n + MODULUS : $n;
    }
}

function encode(float $age, string $state, float $income, string $politics): array
{
    return [
        $age / 100,
        ...array_map(fn ($name) => (float) ($name === $state), STATES),
        $income / 100_000,
        ...array_map(fn ($name) => (float) ($name === $politics), POLITICS),
    ];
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

/** @return array{list<Example>, list<Example>} the training rows and the test rows */
function readPeople(string $path): array
{
    $splits = ['train' => [], 'test' => []];
    foreach (readRows($path) as $row) {
        $x = encode(number($row['age']), $row['state'], number($row['income']), $row['politics']);
        $splits[$row['split']][] = new Example($x, (int) ($row['sex'] === 'F'));
    }
    return [$splits['train'], $splits['test']];
}

function sigmoid(float $z): float
{
    // exp overflows to INF, which gives the 0 that is wanted.
    return 1 / (1 + exp(-$z));
}

function probability(Model $model, array $x): float
{
    $z = 0.0;
    foreach ($model->weights as $j => $weight) {
        $z += $weight * $x[$j];
    }
    return sigmoid($z + $model->bias);
}

function shuffle(array &$order, Generator $generator): void
{
    for ($i = 0, $n = count($order); $i < $n; $i++) {
        $j = $i + (int) ($generator->draw() * ($n - $i));
        [$order[$i], $order[$j]] = [$order[$j], $order[$i]];
    }
}

function step(Model $model, array $batch): Model
{
    $gradient = array_fill(0, count(INPUTS), 0.0);
    $total = 0.0;
    foreach ($batch as $example) {
        $error = probability($model, $example->x) - $example->y;
        foreach ($example->x as $j => $input) {
            $gradient[$j] += $error * $input;
        }
        $total += $error;
    }
    $weights = array_map(fn ($w, $g) => $w - RATE * $g, $model->weights, $gradient);
    return new Model($weights, $model->bias - RATE * $total);
}

function meanSquaredError(Model $model, array $examples): float
{
    $squares = array_map(fn (Example $e) => (probability($model, $e->x) - $e->y) ** 2, $examples);
    return array_sum($squares) / count($examples);
}

/** @return array{Model, array<int, float>} the trained model, and the loss by epoch */
function fit(array $train): array
{
    $generator = new Generator();
    $initial = fn () => 0.02 * $generator->draw() - 0.01;
    $model = new Model(array_map($initial, INPUTS), $initial());
    $order = $train;
    $losses = [];
    for ($epoch = 0; $epoch < EPOCHS; $epoch++) {
        shuffle($order, $generator);
        $model = array_reduce(array_chunk($order, BATCH_SIZE), step(...), $model);
        $model = new Model(array_map(fn ($w) => $w * (1 - DECAY), $model->weights), $model->bias);
        if ($epoch % REPORT_EVERY === 0) {
            $losses[$epoch] = meanSquaredError($model, $train);
        }
    }
    return [$model, $losses];
}

/** Counts by actual and predicted class. */
function confusion(Model $model, array $examples): array
{
    $counts = [[0, 0], [0, 0]];
    foreach ($examples as $example) {
        $counts[$example->y][(int) (probability($model, $example->x) >= 0.5)]++;
    }
    return $counts;
}

function ratio(float $part, float $whole): float
{
    return $whole === 0.0 ? 0.0 : $part / $whole;
}

function accuracy(array $counts): float
{
    [[$tn, $fp], [$fn, $tp]] = $counts;
    return ratio($tn + $tp, $tn + $fp + $fn + $tp);
}

function main(array $argv): void
{
    if (count($argv) !== 2) {
        fail('usage: main.php FILE');
    }
    [$train, $test] = readPeople($argv[1]);

    [$model, $losses] = fit($train);
    $counts = confusion($model, $test);
    [[$tn, $fp], [$fn, $tp]] = $counts;
    $precision = ratio($tp, $tp + $fp);
    $recall = ratio($tp, $tp + $fn);
    $person = encode(33, 'nebraska', 50000, 'conservative');

    printf("train_count %d\n", count($train));
    printf("test_count %d\n", count($test));
    foreach ($losses as $epoch => $loss) {
        printf("loss_epoch_%d %.15g\n", $epoch, $loss);
    }
    foreach (INPUTS as $j => $name) {
        printf("weight_%s %.15g\n", $name, $model->weights[$j]);
    }
    printf("bias %.15g\n", $model->bias);
    printf("train_accuracy %.15g\n", accuracy(confusion($model, $train)));
    printf("test_accuracy %.15g\n", accuracy($counts));
    printf("true_negative %d\n", $tn);
    printf("false_positive %d\n", $fp);
    printf("false_negative %d\n", $fn);
    printf("true_positive %d\n", $tp);
    printf("precision %.15g\n", $precision);
    printf("recall %.15g\n", $recall);
    printf("f1 %.15g\n", ratio(2 * $precision * $recall, $precision + $recall));
    printf("probability %.15g\n", probability($model, $person));
}

main($argv);
