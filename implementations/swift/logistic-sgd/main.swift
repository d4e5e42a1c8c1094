// Logistic regression by mini-batch descent with weight decay.

import Foundation

let rate = 0.01
let decay = 0.0001
let epochs = 1000
let batchSize = 10
let reportEvery = 200
let modulus = 2_147_483_647
let inputs = [
  "age", "michigan", "nebraska", "oklahoma", "income", "conservative", "moderate", "liberal",
]

typealias Vector = SIMD8<Double>

struct Example {
  let x: Vector
  let y: Double
}

struct Model {
  var weights = Vector.zero
  var bias = 0.0
}

struct Confusion {
  var tn = 0
  var fp = 0
  var fn = 0
  var tp = 0
}

/// Knuth's subtractive generator, seeded as .NET's Random(0). Entry 0 is unused.
struct Generator {
  private var table = Array(repeating: 0, count: 56)
  private var first = 0
  private var second = 21

  init() {
    var (a, b) = (161_803_398, 1)
    table[55] = a
    for i in 1...54 {
      table[21 * i % 55] = b
      (a, b) = (b, Self.wrap(a - b))
    }
    for _ in 1...4 {
      for i in 1...55 {
        table[i] = Self.wrap(table[i] - table[1 + (i + 30) % 55])
      }
    }
  }

  mutating func draw() -> Double {
    first = first % 55 + 1
    second = second % 55 + 1
    table[first] = Self.wrap(table[first] - table[second])
    return Double(table[first]) / Double(modulus)
  }

  private static func wrap(_ n: Int) -> Int {
    n < 0 ? n + modulus : n
  }
}

func encode(age: Double, state: Substring, income: Double, politics: Substring) -> Vector {
  let values: [Double] = inputs.map { name in
    switch name[...] {
    case "age": age / 100
    case "income": income / 100_000
    case state, politics: 1
    default: 0
    }
  }
  return Vector(values)
}

func fail(_ message: String) -> Never {
  FileHandle.standardError.write(Data("\(message)\n".utf8))
  exit(EXIT_FAILURE)
}

func number(_ text: Substring) -> Double {
  guard let value = Double(text), value.isFinite else { fail("not a number: \(text)") }
  return value
}

func readPeople(from path: String) -> (train: [Example], test: [Example]) {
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
  let (sex, age, state) = (column("sex"), column("age"), column("state"))
  let (income, politics, split) = (column("income"), column("politics"), column("split"))

  func examples(in part: Substring) -> [Example] {
    rows.dropFirst().filter { $0[split] == part }.map { row in
      let x = encode(
        age: number(row[age]), state: row[state],
        income: number(row[income]), politics: row[politics])
      return Example(x: x, y: row[sex] == "F" ? 1 : 0)
    }
  }
  return (examples(in: "train"), examples(in: "test"))
}

func sigmoid(_ z: Double) -> Double {
  // If exp overflows it gives infinity, and the quotient is rightly 0.
  1 / (1 + exp(-z))
}

func probability(_ model: Model, _ x: Vector) -> Double {
  sigmoid((model.weights * x).sum() + model.bias)
}

func shuffle(_ order: inout [Example], using generator: inout Generator) {
  for i in order.indices {
    order.swapAt(i, i + Int(generator.draw() * Double(order.count - i)))
  }
}

func step(_ model: inout Model, over batch: ArraySlice<Example>) {
  var gradient = Model()
  for row in batch {
    let error = probability(model, row.x) - row.y
    gradient.weights += error * row.x
    gradient.bias += error
  }
  model.weights -= rate * gradient.weights
  model.bias -= rate * gradient.bias
}

func meanSquaredError(_ model: Model, over examples: [Example]) -> Double {
  let squares = examples.map { pow(probability(model, $0.x) - $0.y, 2) }
  return squares.reduce(0, +) / Double(examples.count)
}

func fit(_ train: [Example]) -> (model: Model, losses: [(epoch: Int, loss: Double)]) {
  var generator = Generator()
  func initial() -> Double { 0.02 * generator.draw() - 0.01 }
  var model = Model(weights: Vector(inputs.map { _ in initial() }), bias: initial())

  var order = train
  var losses: [(epoch: Int, loss: Double)] = []
  for epoch in 0..<epochs {
    shuffle(&order, using: &generator)
    for start in stride(from: 0, to: order.count, by: batchSize) {
      step(&model, over: order[start...].prefix(batchSize))
    }
    model.weights *= 1 - decay
    if epoch.isMultiple(of: reportEvery) {
      losses.append((epoch, meanSquaredError(model, over: train)))
    }
  }
  return (model, losses)
}

func confusion(_ model: Model, over examples: [Example]) -> Confusion {
  examples.reduce(into: Confusion()) { counts, row in
    switch (actual: row.y == 1, predicted: probability(model, row.x) >= 0.5) {
    case (false, false): counts.tn += 1
    case (false, true): counts.fp += 1
    case (true, false): counts.fn += 1
    case (true, true): counts.tp += 1
    }
  }
}

func ratio(_ part: Double, _ whole: Double) -> Double {
  whole == 0 ? 0 : part / whole
}

func accuracy(_ c: Confusion) -> Double {
  ratio(Double(c.tn + c.tp), Double(c.tn + c.fp + c.fn + c.tp))
}

func report(_ name: String, _ value: Double) {
  print(name, String(format: "%.15g", value))
}

guard CommandLine.arguments.count == 2 else { fail("usage: main FILE") }
let (train, test) = readPeople(from: CommandLine.arguments[1])

let (model, losses) = fit(train)
let counts = confusion(model, over: test)
let precision = ratio(Double(counts.tp), Double(counts.tp + counts.fp))
let recall = ratio(Double(counts.tp), Double(counts.tp + counts.fn))
let person = encode(age: 33, state: "nebraska", income: 50_000, politics: "conservative")

print("train_count", train.count)
print("test_count", test.count)
for (epoch, loss) in losses {
  report("loss_epoch_\(epoch)", loss)
}
for (j, name) in inputs.enumerated() {
  report("weight_\(name)", model.weights[j])
}
report("bias", model.bias)
report("train_accuracy", accuracy(confusion(model, over: train)))
report("test_accuracy", accuracy(counts))
print("true_negative", counts.tn)
print("false_positive", counts.fp)
print("false_negative", counts.fn)
print("true_positive", counts.tp)
report("precision", precision)
report("recall", recall)
report("f1", ratio(2 * precision * recall, precision + recall))
report("probability", probability(model, person))
