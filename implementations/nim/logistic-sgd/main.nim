## Logistic regression by mini-batch descent with weight decay.

import std/[math, os, strutils]

const
  Rate = 0.01
  Decay = 0.0001
  Epochs = 1000
  BatchSize = 10
  ReportEvery = 200
  Modulus = 2147483647

type
  Input = enum
    age, michigan, nebraska, oklahoma, income, conservative, moderate, liberal
  Vector = array[Input, float]
  Example = tuple[x: Vector, y: bool]
  Model = tuple[weights: Vector, bias: float]
  Confusion = array[bool, array[bool, int]] ## By actual and predicted class.

  Generator = object ## Knuth's subtractive generator, seeded as .NET's Random(0).
    table: array[1 .. 55, int]
    first, second: int

func initGenerator(): Generator =
  result = Generator(first: 0, second: 21)
  var (a, b) = (161803398, 1)
  result.table[55] = a
  for i in 1 .. 54:
    result.table[21 * i mod 55] = b
    let next = floorMod(a - b, Modulus)
    a = b
    b = next
  for _ in 1 .. 4:
    for i, entry in result.table.mpairs:
      entry = floorMod(entry - result.table[1 + (i + 30) mod 55], Modulus)

func draw(g: var Generator): float =
  g.first = g.first mod 55 + 1
  g.second = g.second mod 55 + 1
  g.table[g.first] = floorMod(g.table[g.first] - g.table[g.second], Modulus)
  g.table[g.first] / Modulus

func encode(age: float, state: string, income: float, politics: string): Vector =
  for input in Input:
    result[input] = float($input in [state, politics])
  result[Input.age] = age / 100
  result[Input.income] = income / 100000

proc column(header: seq[string], name: string): int =
  result = header.find(name)
  if result < 0:
    raise newException(ValueError, "missing column " & name)

proc number(text: string): float =
  ## parseFloat alone would also take nan, 1_000 and a lone point.
  if not text.allCharsInSet(Digits + {'-', '.'}) or Digits notin text:
    raise newException(ValueError, "not a number: " & text)
  parseFloat(text)

proc readPeople(path: string): tuple[train, test: seq[Example]] =
  let
    lines = readFile(path).strip.splitLines
    header = lines[0].split(',')
    sex = header.column("sex")
    age = header.column("age")
    state = header.column("state")
    income = header.column("income")
    politics = header.column("politics")
    split = header.column("split")
  for line in lines[1 .. ^1]:
    let row = line.split(',')
    if row.len != header.len:
      raise newException(ValueError, "wrong number of cells: " & line)
    let x = encode(number(row[age]), row[state], number(row[income]), row[politics])
    if row[split] == "train":
      result.train.add (x, row[sex] == "F")
    else:
      result.test.add (x, row[sex] == "F")

func sigmoid(z: float): float =
  # If exp overflows it gives infinity, and the quotient is rightly 0.
  1 / (1 + exp(-z))

func probability(model: Model, x: Vector): float =
  var sum = 0.0
  for input, weight in model.weights:
    sum += weight * x[input]
  sigmoid(sum + model.bias)

func shuffle(order: var seq[Example], generator: var Generator) =
  for i in 0 ..< order.len:
    let j = i + int(generator.draw * float(order.len - i))
    swap order[i], order[j]

func step(model: var Model, batch: openArray[Example]) =
  var gradient: Model
  for (x, y) in batch:
    let error = model.probability(x) - y.float
    for input in Input:
      gradient.weights[input] += error * x[input]
    gradient.bias += error
  for input in Input:
    model.weights[input] -= Rate * gradient.weights[input]
  model.bias -= Rate * gradient.bias

func meanSquaredError(model: Model, examples: seq[Example]): float =
  for (x, y) in examples:
    result += (model.probability(x) - y.float) ^ 2
  result /= examples.len.float

func fit(train: seq[Example]): tuple[model: Model, losses: seq[(int, float)]] =
  var
    generator = initGenerator()
    model: Model
    order = train
  for weight in model.weights.mitems:
    weight = 0.02 * generator.draw - 0.01
  model.bias = 0.02 * generator.draw - 0.01
  for epoch in 0 ..< Epochs:
    order.shuffle(generator)
    for start in countup(0, order.high, BatchSize):
      model.step(order.toOpenArray(start, min(start + BatchSize - 1, order.high)))
    for weight in model.weights.mitems:
      weight *= 1 - Decay
    if epoch mod ReportEvery == 0:
      result.losses.add (epoch, model.meanSquaredError(train))
  result.model = model

func confusion(model: Model, examples: seq[Example]): Confusion =
  for (x, y) in examples:
    inc result[y][model.probability(x) >= 0.5]

func ratio[T](part, whole: T): float =
  if whole == 0: 0.0 else: part / whole

func accuracy(counts: Confusion): float =
  ratio(counts[false][false] + counts[true][true], counts[false].sum + counts[true].sum)

proc main(path: string) =
  let
    (train, test) = readPeople(path)
    (model, losses) = fit(train)
    counts = model.confusion(test)
    precision = ratio(counts[true][true], counts[true][true] + counts[false][true])
    recall = ratio(counts[true][true], counts[true].sum)

  echo "train_count ", train.len
  echo "test_count ", test.len
  for (epoch, loss) in losses:
    echo "loss_epoch_", epoch, " ", loss
  for input, weight in model.weights:
    echo "weight_", input, " ", weight
  echo "bias ", model.bias
  echo "train_accuracy ", model.confusion(train).accuracy
  echo "test_accuracy ", counts.accuracy
  echo "true_negative ", counts[false][false]
  echo "false_positive ", counts[false][true]
  echo "false_negative ", counts[true][false]
  echo "true_positive ", counts[true][true]
  echo "precision ", precision
  echo "recall ", recall
  echo "f1 ", ratio(2 * precision * recall, precision + recall)
  echo "probability ", model.probability(encode(33, "nebraska", 50000, "conservative"))

if paramCount() != 1:
  quit "usage: main FILE"
try:
  main(paramStr(1))
except IOError, ValueError:
  quit getCurrentExceptionMsg()
