// Logistic regression by full-batch gradient descent.

import java.io.IOException
import scala.io.Source
import scala.math.{abs, exp, log1p, max, pow, sqrt}
import scala.util.Using

val Rate = 0.5
val Steps = 1000

case class Student(hours: Double, sleep: Double, passed: Int)

case class Example(x: Array[Double], y: Int)

def fail(message: String): Nothing =
  System.err.println(message)
  sys.exit(1)

/** toDouble alone would also take NaN, and 7f. */
def number(text: String): Double =
  if text.matches("""-?\d*\.?\d+""") then text.toDouble else fail(s"not a number: $text")

/** The training rows and the test rows. */
def readStudents(path: String): (List[Student], List[Student]) =
  val lines =
    try Using.resource(Source.fromFile(path))(_.getLines.toList)
    catch case e: IOException => fail(s"cannot read ${e.getMessage}")
  val header = lines.headOption.getOrElse("").split(",")
  for name <- List("hours", "sleep", "passed", "split") do
    if !header.contains(name) then fail(s"missing column $name")
  val rows = lines.tail.map: line =>
    val cells = line.split(",", -1)
    if cells.length != header.length then fail(s"wrong number of cells: $line")
    header.zip(cells).toMap
  def student(row: Map[String, String]) =
    Student(number(row("hours")), number(row("sleep")), number(row("passed")).toInt)
  val (train, test) = rows.partition(row => row("split") == "train")
  (train.map(student), test.map(student))

/** A function that gives a value's z-score among these. */
def zScore(values: List[Double]): Double => Double =
  val mean = values.sum / values.size
  val deviation = sqrt(values.map(v => pow(v - mean, 2)).sum / (values.size - 1))
  value => (value - mean) / deviation

def standardise(students: List[Student], train: List[Student]): List[Example] =
  val hours = zScore(train.map(_.hours))
  val sleep = zScore(train.map(_.sleep))
  students.map(s => Example(Array(1.0, hours(s.hours), sleep(s.sleep)), s.passed))

// If exp overflows it gives infinity, and the quotient is rightly 0.
def sigmoid(z: Double): Double = 1 / (1 + exp(-z))

def score(weights: Array[Double], x: Array[Double]): Double =
  weights(0) * x(0) + weights(1) * x(1) + weights(2) * x(2)

def step(weights: Array[Double], train: List[Example]): Array[Double] =
  val gradient = new Array[Double](weights.length)
  for Example(x, y) <- train do
    val error = sigmoid(score(weights, x)) - y
    for j <- 0 until x.length do gradient(j) += error * x(j)
  Array.tabulate(weights.length)(j => weights(j) - Rate * gradient(j) / train.size)

def logLoss(weights: Array[Double], train: List[Example]): Double =
  val losses = train.map: row =>
    val z = score(weights, row.x)
    max(z, 0) - row.y * z + log1p(exp(-abs(z)))
  losses.sum / train.size

@main def main(args: String*): Unit =
  if args.size != 1 then fail("usage: main FILE")
  val (trainStudents, testStudents) = readStudents(args.head)
  val train = standardise(trainStudents, trainStudents)
  val test = standardise(testStudents, trainStudents)

  val weights = (1 to Steps).foldLeft(Array(0.0, 0.0, 0.0))((w, _) => step(w, train))
  val correct = test.count(row => (sigmoid(score(weights, row.x)) >= 0.5) == (row.y == 1))

  println(s"train_count ${train.size}")
  println(s"test_count ${test.size}")
  println(s"intercept ${weights(0)}")
  println(s"weight_hours ${weights(1)}")
  println(s"weight_sleep ${weights(2)}")
  println(s"log_loss ${logLoss(weights, train)}")
  println(s"correct $correct")
  println(s"accuracy ${correct.toDouble / test.size}")
