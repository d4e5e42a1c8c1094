// Logistic regression by full-batch gradient descent.

import java.io.File
import java.io.IOException
import kotlin.math.abs
import kotlin.math.exp
import kotlin.math.ln1p
import kotlin.math.max
import kotlin.math.pow
import kotlin.math.sqrt
import kotlin.system.exitProcess

const val RATE = 0.5
const val STEPS = 1000

class Student(val hours: Double, val sleep: Double, val passed: Int)

class Example(val x: DoubleArray, val y: Int)

fun fail(message: String): Nothing {
    System.err.println(message)
    exitProcess(1)
}

/** toDouble alone would also take NaN, and 7f. */
fun number(text: String): Double =
    if (text.matches(Regex("""-?\d*\.?\d+"""))) text.toDouble() else fail("not a number: $text")

/** The training rows and the test rows. */
fun readStudents(path: String): Pair<List<Student>, List<Student>> {
    val lines = try {
        File(path).readLines()
    } catch (e: IOException) {
        fail("cannot read ${e.message}")
    }
    val header = lines.firstOrNull().orEmpty().split(",")
    for (name in listOf("hours", "sleep", "passed", "split")) {
        if (name !in header) fail("missing column $name")
    }
    val rows = lines.drop(1).map { line ->
        val cells = line.split(",")
        if (cells.size != header.size) fail("wrong number of cells: $line")
        header.zip(cells).toMap()
    }
    fun student(row: Map<String, String>) = Student(
        number(row.getValue("hours")),
        number(row.getValue("sleep")),
        number(row.getValue("passed")).toInt(),
    )
    val (train, test) = rows.partition { it["split"] == "train" }
    return train.map(::student) to test.map(::student)
}

/** A function that gives a value's z-score among these. */
fun zScore(values: List<Double>): (Double) -> Double {
    val mean = values.average()
    val deviation = sqrt(values.sumOf { (it - mean).pow(2) } / (values.size - 1))
    return { (it - mean) / deviation }
}

fun standardise(students: List<Student>, train: List<Student>): List<Example> {
    val hours = zScore(train.map { it.hours })
    val sleep = zScore(train.map { it.sleep })
    return students.map { Example(doubleArrayOf(1.0, hours(it.hours), sleep(it.sleep)), it.passed) }
}

// If exp overflows it gives infinity, and the quotient is rightly 0.
fun sigmoid(z: Double) = 1 / (1 + exp(-z))

fun score(weights: DoubleArray, x: DoubleArray) =
    weights[0] * x[0] + weights[1] * x[1] + weights[2] * x[2]

fun step(weights: DoubleArray, train: List<Example>): DoubleArray {
    val gradient = DoubleArray(weights.size)
    for (row in train) {
        val error = sigmoid(score(weights, row.x)) - row.y
        for (j in gradient.indices) gradient[j] += error * row.x[j]
    }
    return DoubleArray(weights.size) { j -> weights[j] - RATE * gradient[j] / train.size }
}

fun logLoss(weights: DoubleArray, train: List<Example>) = train.map { row ->
    val z = score(weights, row.x)
    max(z, 0.0) - row.y * z + ln1p(exp(-abs(z)))
}.average()

fun main(args: Array<String>) {
    val path = args.singleOrNull() ?: fail("usage: java -jar main.jar FILE")
    val (trainStudents, testStudents) = readStudents(path)
    val train = standardise(trainStudents, trainStudents)
    val test = standardise(testStudents, trainStudents)

    var weights = DoubleArray(3)
    repeat(STEPS) { weights = step(weights, train) }
    val correct = test.count { (sigmoid(score(weights, it.x)) >= 0.5) == (it.y == 1) }

    println("train_count ${train.size}")
    println("test_count ${test.size}")
    println("intercept ${weights[0]}")
    println("weight_hours ${weights[1]}")
    println("weight_sleep ${weights[2]}")
    println("log_loss ${logLoss(weights, train)}")
    println("correct $correct")
    println("accuracy ${correct.toDouble() / test.size}")
}
