// Logistic regression by mini-batch descent with weight decay.

import java.io.IOException
import scala.collection.mutable
import scala.io.Source
import scala.math.{exp, floorMod, pow}
import scala.util.Using

val Rate = 0.01
val Decay = 0.0001
val Epochs = 1000
val BatchSize = 10
val ReportEvery = 200
val Modulus = 2_147_483_647
val Inputs =
  Array("age", "michigan", "nebraska", "oklahoma", "income", "conservative", "moderate", "liberal")

case class Example(x: Array[Double], y: Int)

case class Model(weights: Array[Double], bias: Double)

case class Confusion(tn: Int, fp: Int, fn: Int, tp: Int)

/** Knuth's subtractive generator, seeded as .NET's Random(0). Entry 0 is unused. */
class Generator:
  private val table = new Array[Int](56)
  private var first = 0
  private var second = 21

  table(55) = 161_803_398
  private val seeds = Iterator.iterate((table(55), 1))((a, b) => (b, floorMod(a - b, Modulus)))
  for (i, (_, b)) <- (1 to 54).zip(seeds) do table(21 * i % 55) = b
  for _ <- 1 to 4; i <- 1 to 55 do table(i) = floorMod(table(i) - table(1 + (i + 30) % 55), Modulus)

  def draw(): Double =
    first = first % 55 + 1
    second = second % 55 + 1
    table(first) = floorMod(table(first) - table(second), Modulus)
    table(first).toDouble / Modulus

def fail(message: String): Nothing =
  System.err.println(message)
  sys.exit(1)

def encode(age: Double, state: String, income: Double, politics: String): Array[Double] =
  Inputs.map:
    case "age"                => age / 100
    case "income"             => income / 100_000
    case `state` | `politics` => 1.0
    case _                    => 0.0

/** toDouble alone would also take NaN, and 7f. */
def number(text: String): Double =
  if text.matches("""-?\d*\.?\d+""") then text.toDouble else fail(s"not a number: $text")

/** The training rows and the test rows. */
def readPeople(path: String): (List[Example], List[Example]) =
  val lines =
    try Using.resource(Source.fromFile(path))(_.getLines.toList)
    catch case e: IOException => fail(s"cannot read ${e.getMessage}")
  val header = lines.headOption.getOrElse("").split(",")
  for name <- List("sex", "age", "state", "income", "politics", "split") do
    if !header.contains(name) then fail(s"missing column $name")
  val rows = lines.tail.map: line =>
    val cells = line.split(",", -1)
    if cells.length != header.length then fail(s"wrong number of cells: $line")
    header.zip(cells).toMap
  def example(row: Map[String, String]) =
    val x = encode(number(row("age")), row("state"), number(row("income")), row("politics"))
    Example(x, if row("sex") == "F" then 1 else 0)
  val (train, test) = rows.partition(row => row("split") == "train")
  (train.map(example), test.map(example))

// If exp overflows it gives infinity, and the quotient is rightly 0.
def sigmoid(z: Double): Double = 1 / (1 + exp(-z))

def probability(model: Model, x: Array[Double]): Double =
  var sum = 0.0
  for j <- 0 until x.length do sum += model.weights(j) * x(j)
  sigmoid(sum + model.bias)

def shuffle(order: Array[Example], generator: Generator): Unit =
  for i <- order.indices do
    val j = i + (generator.draw() * (order.length - i)).toInt
    val swapped = order(i)
    order(i) = order(j)
    order(j) = swapped

def step(model: Model, batch: Array[Example]): Model =
  val gradient = new Array[Double](Inputs.length)
  var errors = 0.0
  for Example(x, y) <- batch do
    val error = probability(model, x) - y
    for j <- 0 until x.length do gradient(j) += error * x(j)
    errors += error
  val weights = Array.tabulate(Inputs.length)(j => model.weights(j) - Rate * gradient(j))
  Model(weights, model.bias - Rate * errors)

def meanSquaredError(model: Model, examples: List[Example]): Double =
  examples.map(row => pow(probability(model, row.x) - row.y, 2)).sum / examples.size

/** The trained model, and the loss by epoch. */
def fit(train: List[Example]): (Model, List[(Int, Double)]) =
  val generator = Generator()
  def start() = 0.02 * generator.draw() - 0.01
  var model = Model(Array.fill(Inputs.length)(start()), start())
  val order = train.toArray
  val losses = mutable.ListBuffer[(Int, Double)]()
  for epoch <- 0 until Epochs do
    shuffle(order, generator)
    model = order.grouped(BatchSize).foldLeft(model)(step)
    model = model.copy(weights = model.weights.map(_ * (1 - Decay)))
    if epoch % ReportEvery == 0 then losses += epoch -> meanSquaredError(model, train)
  (model, losses.toList)

def confusion(model: Model, examples: List[Example]): Confusion =
  def count(actual: Int, predicted: Boolean) =
    examples.count(row => row.y == actual && (probability(model, row.x) >= 0.5) == predicted)
  Confusion(count(0, false), count(0, true), count(1, false), count(1, true))

def ratio(part: Double, whole: Double): Double = if whole == 0 then 0 else part / whole

def accuracy(c: Confusion): Double = ratio(c.tn + c.tp, c.tn + c.fp + c.fn + c.tp)

@main def main(args: String*): Unit =
  if args.size != 1 then fail("usage: main FILE")
  val (train, test) = readPeople(args.head)

  val (model, losses) = fit(train)
  val counts = confusion(model, test)
  val precision = ratio(counts.tp, counts.tp + counts.fp)
  val recall = ratio(counts.tp, counts.tp + counts.fn)

  println(s"train_count ${train.size}")
  println(s"test_count ${test.size}")
  for (epoch, loss) <- losses do println(s"loss_epoch_$epoch $loss")
  for (name, weight) <- Inputs.zip(model.weights) do println(s"weight_$name $weight")
  println(s"bias ${model.bias}")
  println(s"train_accuracy ${accuracy(confusion(model, train))}")
  println(s"test_accuracy ${accuracy(counts)}")
  println(s"true_negative ${counts.tn}")
  println(s"false_positive ${counts.fp}")
  println(s"false_negative ${counts.fn}")
  println(s"true_positive ${counts.tp}")
  println(s"precision $precision")
  println(s"recall $recall")
  println(s"f1 ${ratio(2 * precision * recall, precision + recall)}")
  println(s"probability ${probability(model, encode(33, "nebraska", 50_000, "conservative"))}")
