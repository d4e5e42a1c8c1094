## Logistic regression by full-batch gradient descent.

import std/[math, os, sequtils, strutils]

const
  Rate = 0.5
  Steps = 1000

type
  Vector = array[3, float]
  Student = tuple[hours, sleep, passed: float]
  Example = tuple[x: Vector, y: float]

proc column(header: seq[string], name: string): int =
  result = header.find(name)
  if result < 0:
    raise newException(ValueError, "missing column " & name)

proc number(text: string): float =
  ## parseFloat alone would also take nan, 1_000 and a lone point.
  if not text.allCharsInSet(Digits + {'-', '.'}) or Digits notin text:
    raise newException(ValueError, "not a number: " & text)
  parseFloat(text)

proc readStudents(path: string): tuple[train, test: seq[Student]] =
  let
    lines = readFile(path).strip.splitLines
    header = lines[0].split(',')
    hours = header.column("hours")
    sleep = header.column("sleep")
    passed = header.column("passed")
    split = header.column("split")
  for line in lines[1 .. ^1]:
    let row = line.split(',')
    if row.len != header.len:
      raise newException(ValueError, "wrong number of cells: " & line)
    let student = (number(row[hours]), number(row[sleep]), number(row[passed]))
    if row[split] == "train":
      result.train.add student
    else:
      result.test.add student

func spread(values: seq[float]): tuple[mean, deviation: float] =
  let mean = values.sum / values.len.float
  (mean, sqrt(values.mapIt((it - mean) ^ 2).sum / float(values.len - 1)))

func standardise(students, train: seq[Student]): seq[Example] =
  let
    hours = spread(train.mapIt(it.hours))
    sleep = spread(train.mapIt(it.sleep))
  for student in students:
    let x = [
      1.0,
      (student.hours - hours.mean) / hours.deviation,
      (student.sleep - sleep.mean) / sleep.deviation,
    ]
    result.add (x, student.passed)

func sigmoid(z: float): float =
  # If exp overflows it gives infinity, and the quotient is rightly 0.
  1 / (1 + exp(-z))

func score(weights, x: Vector): float =
  weights[0] * x[0] + weights[1] * x[1] + weights[2] * x[2]

func step(weights: Vector, train: seq[Example]): Vector =
  var gradient: Vector
  for (x, y) in train:
    let error = sigmoid(score(weights, x)) - y
    for j, input in x:
      gradient[j] += error * input
  for j, weight in weights:
    result[j] = weight - Rate * gradient[j] / train.len.float

func logLoss(weights: Vector, train: seq[Example]): float =
  for (x, y) in train:
    let z = score(weights, x)
    result += max(z, 0) - y * z + ln(1 + exp(-abs(z)))
  result /= train.len.float

proc main(path: string) =
  let
    students = readStudents(path)
    train = standardise(students.train, students.train)
    test = standardise(students.test, students.train)

  var weights: Vector
  for _ in 1 .. Steps:
    weights = step(weights, train)
  let correct = test.countIt((sigmoid(score(weights, it.x)) >= 0.5) == (it.y == 1))

  echo "train_count ", train.len
  echo "test_count ", test.len
  echo "intercept ", weights[0]
  echo "weight_hours ", weights[1]
  echo "weight_sleep ", weights[2]
  echo "log_loss ", logLoss(weights, train)
  echo "correct ", correct
  echo "accuracy ", correct / test.len

if paramCount() != 1:
  quit "usage: main FILE"
try:
  main(paramStr(1))
except IOError, ValueError:
  quit getCurrentExceptionMsg()
