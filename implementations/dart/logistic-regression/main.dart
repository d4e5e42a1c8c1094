// Logistic regression by full-batch gradient descent.

import 'dart:io';
import 'dart:math';

const rate = 0.5;
const steps = 1000;

typedef Student = ({double hours, double sleep, int passed});
typedef Example = ({List<double> x, int y});

Never fail(String message) {
  stderr.writeln(message);
  exit(1);
}

int column(List<String> header, String name) =>
    header.contains(name) ? header.indexOf(name) : fail('missing column $name');

double number(String text) {
  final value = double.tryParse(text);
  return value != null && value.isFinite ? value : fail('not a number: $text');
}

/// The training rows and the test rows.
(List<Student>, List<Student>) readStudents(String path) {
  final List<String> lines;
  try {
    lines = File(path).readAsLinesSync();
  } on FileSystemException catch (e) {
    fail('cannot read $path: ${e.osError?.message ?? e.message}');
  }
  final header = (lines.firstOrNull ?? '').split(',');
  final hours = column(header, 'hours');
  final sleep = column(header, 'sleep');
  final passed = column(header, 'passed');
  final split = column(header, 'split');

  final train = <Student>[], test = <Student>[];
  for (final line in lines.skip(1)) {
    final row = line.split(',');
    if (row.length != header.length) fail('wrong number of cells: $line');
    (row[split] == 'train' ? train : test).add((
      hours: number(row[hours]),
      sleep: number(row[sleep]),
      passed: number(row[passed]).toInt(),
    ));
  }
  return (train, test);
}

double sum(Iterable<double> values) => values.fold(0, (a, b) => a + b);

/// A function that gives a value's z-score among these.
double Function(double) zScore(Iterable<double> values) {
  final mean = sum(values) / values.length;
  final squares = sum(values.map((v) => (v - mean) * (v - mean)));
  final deviation = sqrt(squares / (values.length - 1));
  return (value) => (value - mean) / deviation;
}

List<Example> standardise(List<Student> students, List<Student> train) {
  final hours = zScore(train.map((s) => s.hours));
  final sleep = zScore(train.map((s) => s.sleep));
  return [
    for (final s in students)
      (x: [1, hours(s.hours), sleep(s.sleep)], y: s.passed),
  ];
}

// If exp overflows it gives infinity, and the quotient is rightly 0.
double sigmoid(double z) => 1 / (1 + exp(-z));

double score(List<double> weights, List<double> x) =>
    weights[0] * x[0] + weights[1] * x[1] + weights[2] * x[2];

List<double> step(List<double> weights, List<Example> train) {
  final gradient = [0.0, 0.0, 0.0];
  for (final (:x, :y) in train) {
    final error = sigmoid(score(weights, x)) - y;
    for (var j = 0; j < 3; j++) {
      gradient[j] += error * x[j];
    }
  }
  return [
    for (final (j, w) in weights.indexed) w - rate * gradient[j] / train.length,
  ];
}

double logLoss(List<double> weights, List<Example> train) {
  var total = 0.0;
  for (final (:x, :y) in train) {
    final z = score(weights, x);
    total += max(z, 0) - y * z + log(1 + exp(-z.abs()));
  }
  return total / train.length;
}

void main(List<String> args) {
  if (args.length != 1) fail('usage: main FILE');
  final (trainStudents, testStudents) = readStudents(args.single);
  final train = standardise(trainStudents, trainStudents);
  final test = standardise(testStudents, trainStudents);

  var weights = [0.0, 0.0, 0.0];
  for (var i = 0; i < steps; i++) {
    weights = step(weights, train);
  }
  final correct = test
      .where((row) => (sigmoid(score(weights, row.x)) >= 0.5) == (row.y == 1))
      .length;

  print('train_count ${train.length}');
  print('test_count ${test.length}');
  print('intercept ${weights[0]}');
  print('weight_hours ${weights[1]}');
  print('weight_sleep ${weights[2]}');
  print('log_loss ${logLoss(weights, train)}');
  print('correct $correct');
  print('accuracy ${correct / test.length}');
}
