// Logistic regression by full-batch gradient descent.

import Foundation

let rate = 0.5
let steps = 1000

typealias Vector = SIMD3<Double>

struct Student {
  let hours: Double
  let sleep: Double
  let passed: Double
}

struct Example {
  let x: Vector
  let y: Double
}

func fail(_ message: String) -> Never {
  FileHandle.standardError.write(Data("\(message)\n".utf8))
  exit(EXIT_FAILURE)
}

func number(_ text: Substring) -> Double {
  guard let value = Double(text), value.isFinite else { fail("not a number: \(text)") }
  return value
}

func readStudents(from path: String) -> (train: [Student], test: [Student]) {
  let text: String
  do {
    text = try String(contentsOfFile: path, encoding: .utf8)
  } catch {
    fail("cannot read \(path): \(error.localizedDescription)")
  }
  let rows = text.split(separator: "\n").map { $0.split(separator: ",") }
  for row in rows where row.count != rows[0].count {
    fail("wrong number of cells: \(row.joined(separator: ","))")
  }
  func column(_ name: Substring) -> Int {
    guard let index = rows.first?.firstIndex(of: name) else { fail("missing column \(name)") }
    return index
  }
  let (hours, sleep) = (column("hours"), column("sleep"))
  let (passed, split) = (column("passed"), column("split"))

  func students(in part: Substring) -> [Student] {
    rows.dropFirst().filter { $0[split] == part }.map { row in
      Student(hours: number(row[hours]), sleep: number(row[sleep]), passed: number(row[passed]))
    }
  }
  return (students(in: "train"), students(in: "test"))
}

/// A function that gives a value's z-score within the sample.
func zScore(within sample: [Double]) -> (Double) -> Double {
  let mean = sample.reduce(0, +) / Double(sample.count)
  let squares = sample.map { pow($0 - mean, 2) }.reduce(0, +)
  let deviation = sqrt(squares / Double(sample.count - 1))
  return { ($0 - mean) / deviation }
}

func standardise(_ students: [Student], by train: [Student]) -> [Example] {
  let hours = zScore(within: train.map(\.hours))
  let sleep = zScore(within: train.map(\.sleep))
  return students.map { Example(x: [1, hours($0.hours), sleep($0.sleep)], y: $0.passed) }
}

func sigmoid(_ z: Double) -> Double {
  // If exp overflows it gives infinity, and the quotient is rightly 0.
  1 / (1 + exp(-z))
}

func score(_ weights: Vector, _ x: Vector) -> Double {
  (weights * x).sum()
}

func step(_ weights: Vector, over train: [Example]) -> Vector {
  let gradient = train.reduce(into: Vector.zero) { sum, row in
    let error = sigmoid(score(weights, row.x)) - row.y
    sum += error * row.x
  }
  return weights - rate * gradient / Double(train.count)
}

func logLoss(_ weights: Vector, over train: [Example]) -> Double {
  let losses = train.map { row in
    let z = score(weights, row.x)
    return max(z, 0) - row.y * z + log1p(exp(-abs(z)))
  }
  return losses.reduce(0, +) / Double(train.count)
}

func report(_ name: String, _ value: Double) {
  print(name, String(format: "%.15g", value))
}

guard CommandLine.arguments.count == 2 else { fail("usage: main FILE") }
let students = readStudents(from: CommandLine.arguments[1])
let train = standardise(students.train, by: students.train)
let test = standardise(students.test, by: students.train)

var weights = Vector.zero
for _ in 0..<steps {
  weights = step(weights, over: train)
}
let correct = test.count { (sigmoid(score(weights, $0.x)) >= 0.5) == ($0.y == 1) }

print("train_count", train.count)
print("test_count", test.count)
report("intercept", weights[0])
report("weight_hours", weights[1])
report("weight_sleep", weights[2])
report("log_loss", logLoss(weights, over: train))
print("correct", correct)
report("accuracy", Double(correct) / Double(test.count))
