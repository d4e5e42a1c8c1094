// Logistic regression by mini-batch descent with weight decay.

import 'dart:io';
import 'dart:math';

const rate = 0.01;
const decay = 0.0001;
const epochs = 1000;
const batchSize = 10;
const reportEvery = 200;
const modulus = 2147483647;
const states = ['michigan', 'nebraska', 'oklahoma'];
const leanings = ['conservative', 'moderate', 'liberal'];
const inputs = ['age', ...states, 'income', ...leanings];

class Example {
  final List<double> x;
  final int y;

  Example(this.x, this.y);
}

typedef Model = ({List<double> weights, double bias});
typedef Confusion = ({int tn, int fp, int fn, int tp});

/// Knuth's subtractive generator, seeded as .NET's Random(0).
class Generator {
  final _table = List.filled(56, 0); // entry 0 is unused
  var _first = 0, _second = 21;

  Generator() {
    var (a, b) = (161803398, 1);
    _table[55] = a;
    for (var i = 1; i <= 54; i++) {
      _table[21 * i % 55] = b;
      (a, b) = (b, (a - b) % modulus);
    }
    for (var pass = 0; pass < 4; pass++) {
      for (var i = 1; i <= 55; i++) {
        _table[i] = (_table[i] - _table[1 + (i + 30) % 55]) % modulus;
      }
    }
  }

  double draw() {
    _first = _first % 55 + 1;
    _second = _second % 55 + 1;
    _table[_first] = (_table[_first] - _table[_second]) % modulus;
    return _table[_first] / modulus;
  }
}

Never fail(String message) {
  stderr.writeln(message);
  exit(1);
}

List<double> encode(double age, String state, double income, String politics) {
  return [
    age / 100,
    for (final name in states) name == state ? 1 : 0,
    income / 100000,
    for (final name in leanings) name == politics ? 1 : 0,
  ];
}

int column(List<String> header, String name) =>
    header.contains(name) ? header.indexOf(name) : fail('missing column $name');

double number(String text) {
  final value = double.tryParse(text);
  return value != null && value.isFinite ? value : fail('not a number: $text');
}

/// The training rows and the test rows.
(List<Example>, List<Example>) readPeople(String path) {
  final List<String> lines;
  try {
    lines = File(path).readAsLinesSync();
  } on FileSystemException catch (e) {
    fail('cannot read $path: ${e.osError?.message ?? e.message}');
  }
  final header = (lines.firstOrNull ?? '').split(',');
  final sex = column(header, 'sex');
  final age = column(header, 'age');
  final state = column(header, 'state');
  final income = column(header, 'income');
  final politics = column(header, 'politics');
  final split = column(header, 'split');

  final train = <Example>[], test = <Example>[];
  for (final line in lines.skip(1)) {
    final row = line.split(',');
    if (row.length != header.length) fail('wrong number of cells: $line');
    final x = encode(
      number(row[age]),
      row[state],
      number(row[income]),
      row[politics],
    );
    final examples = row[split] == 'train' ? train : test;
    examples.add(Example(x, row[sex] == 'F' ? 1 : 0));
  }
  return (train, test);
}

// If exp overflows it gives infinity, and the quotient is rightly 0.
double sigmoid(double z) => 1 / (1 + exp(-z));

double probability(Model model, List<double> x) {
  var sum = 0.0;
  for (var j = 0; j < x.length; j++) {
    sum += model.weights[j] * x[j];
  }
  return sigmoid(sum + model.bias);
}

void shuffle(List<Example> order, Generator generator) {
  for (var i = 0; i < order.length; i++) {
    final j = i + (generator.draw() * (order.length - i)).floor();
    final swapped = order[i];
    order[i] = order[j];
    order[j] = swapped;
  }
}

Model step(Model model, Iterable<Example> batch) {
  final gradient = List.filled(inputs.length, 0.0);
  var errors = 0.0;
  for (final Example(:x, :y) in batch) {
    final error = probability(model, x) - y;
    for (var j = 0; j < x.length; j++) {
      gradient[j] += error * x[j];
    }
    errors += error;
  }
  return (
    weights: [
      for (final (j, w) in model.weights.indexed) w - rate * gradient[j],
    ],
    bias: model.bias - rate * errors,
  );
}

double meanSquaredError(Model model, List<Example> examples) {
  final errors = examples.map((row) => probability(model, row.x) - row.y);
  return errors.fold(0.0, (sum, e) => sum + e * e) / examples.length;
}

/// The trained model, and the loss by epoch.
(Model, Map<int, double>) fit(List<Example> train) {
  final generator = Generator();
  double start() => 0.02 * generator.draw() - 0.01;
  var model = (weights: [for (final _ in inputs) start()], bias: start());
  final order = [...train];
  final losses = <int, double>{};
  for (var epoch = 0; epoch < epochs; epoch++) {
    shuffle(order, generator);
    for (var i = 0; i < order.length; i += batchSize) {
      model = step(model, order.skip(i).take(batchSize));
    }
    final decayed = [for (final w in model.weights) w * (1 - decay)];
    model = (weights: decayed, bias: model.bias);
    if (epoch % reportEvery == 0) {
      losses[epoch] = meanSquaredError(model, train);
    }
  }
  return (model, losses);
}

Confusion confusion(Model model, List<Example> examples) {
  final classes = [
    for (final Example(:x, :y) in examples)
      (y, probability(model, x) >= 0.5 ? 1 : 0),
  ];
  int count(int actual, int predicted) =>
      classes.where((pair) => pair == (actual, predicted)).length;
  return (tn: count(0, 0), fp: count(0, 1), fn: count(1, 0), tp: count(1, 1));
}

double ratio(num part, num whole) => whole == 0 ? 0 : part / whole;

double accuracy(Confusion c) => ratio(c.tn + c.tp, c.tn + c.fp + c.fn + c.tp);

void main(List<String> args) {
  if (args.length != 1) fail('usage: main FILE');
  final (train, test) = readPeople(args.single);

  final (model, losses) = fit(train);
  final counts = confusion(model, test);
  final precision = ratio(counts.tp, counts.tp + counts.fp);
  final recall = ratio(counts.tp, counts.tp + counts.fn);
  final person = encode(33, 'nebraska', 50000, 'conservative');

  print('train_count ${train.length}');
  print('test_count ${test.length}');
  losses.forEach((epoch, loss) => print('loss_epoch_$epoch $loss'));
  for (final (j, name) in inputs.indexed) {
    print('weight_$name ${model.weights[j]}');
  }
  print('bias ${model.bias}');
  print('train_accuracy ${accuracy(confusion(model, train))}');
  print('test_accuracy ${accuracy(counts)}');
  print('true_negative ${counts.tn}');
  print('false_positive ${counts.fp}');
  print('false_negative ${counts.fn}');
  print('true_positive ${counts.tp}');
  print('precision $precision');
  print('recall $recall');
  print('f1 ${ratio(2 * precision * recall, precision + recall)}');
  print('probability ${probability(model, person)}');
}
