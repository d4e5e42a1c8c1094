// Logistic regression by mini-batch descent with weight decay.

import java.io.File
import java.io.IOException
import java.util.Collections
import kotlin.math.exp
import kotlin.math.pow
import kotlin.system.exitProcess

const val RATE = 0.01
const val DECAY = 0.0001
const val EPOCHS = 1000
const val BATCH_SIZE = 10
const val REPORT_EVERY = 200
const val MODULUS = 2_147_483_647
val STATES = listOf("michigan", "nebraska", "oklahoma")
val POLITICS = listOf("conservative", "moderate", "liberal")
val INPUTS = listOf("age") + STATES + "income" + POLITICS

class Example(val x: DoubleArray, val y: Int)

class Model(val weights: DoubleArray, val bias: Double)

class Confusion(val tn: Int, val fp: Int, val fn: Int, val tp: Int)

/** Knuth's subtractive generator, seeded as .NET's Random(0). Entry 0 is unused. */
class Generator {
    private val table = IntArray(56)
    private var first = 0
    private var second = 21

    init {
        var a = 161_803_398
        var b = 1
        table[55] = a
        for (i in 1..54) {
            table[21 * i % 55] = b
            val next = (a - b).mod(MODULUS)
            a = b
            b = next
        }
        repeat(4) {
            for (i in 1..55) table[i] = (table[i] - table[1 + (i + 30) % 55]).mod(MODULUS)
        }
    }

    fun draw(): Double {
        first = first % 55 + 1
        second = second % 55 + 1
        table[first] = (table[first] - table[second]).mod(MODULUS)
        return table[first].toDouble() / MODULUS
    }
}

fun fail(message: String): Nothing {
    System.err.println(message)
    exitProcess(1)
}

fun encode(age: Double, state: String, income: Double, politics: String) = INPUTS.map { name ->
    when (name) {
        "age" -> age / 100
        "income" -> income / 100_000
        state, politics -> 1.0
        else -> 0.0
    }
}.toDoubleArray()

/** toDouble alone would also take NaN, and 7f. */
fun number(text: String): Double =
    if (text.matches(Regex("""-?\d*\.?\d+"""))) text.toDouble() else fail("not a number: $text")

/** The training rows and the test rows. */
fun readPeople(path: String): Pair<List<Example>, List<Example>> {
    val lines = try {
        File(path).readLines()
    } catch (e: IOException) {
        fail("cannot read ${e.message}")
    }
    val header = lines.firstOrNull().orEmpty().split(",")
    for (name in listOf("sex", "age", "state", "income", "politics", "split")) {
        if (name !in header) fail("missing column $name")
    }
    val rows = lines.drop(1).map { line ->
        val cells = line.split(",")
        if (cells.size != header.size) fail("wrong number of cells: $line")
        header.zip(cells).toMap()
    }
    fun example(row: Map<String, String>): Example {
        val age = number(row.getValue("age"))
        val income = number(row.getValue("income"))
        val x = encode(age, row.getValue("state"), income, row.getValue("politics"))
        return Example(x, if (row["sex"] == "F") 1 else 0)
    }
    val (train, test) = rows.partition { it["split"] == "train" }
    return train.map(::example) to test.map(::example)
}

// If exp overflows it gives infinity, and the quotient is rightly 0.
fun sigmoid(z: Double) = 1 / (1 + exp(-z))

fun probability(model: Model, x: DoubleArray) =
    sigmoid(x.indices.sumOf { j -> model.weights[j] * x[j] } + model.bias)

fun shuffle(order: MutableList<Example>, generator: Generator) {
    for (i in order.indices) {
        Collections.swap(order, i, i + (generator.draw() * (order.size - i)).toInt())
    }
}

fun step(model: Model, batch: List<Example>): Model {
    val errors = DoubleArray(batch.size) { i -> probability(model, batch[i].x) - batch[i].y }
    val weights = DoubleArray(INPUTS.size) { j ->
        model.weights[j] - RATE * batch.indices.sumOf { i -> errors[i] * batch[i].x[j] }
    }
    return Model(weights, model.bias - RATE * errors.sum())
}

fun meanSquaredError(model: Model, examples: List<Example>) =
    examples.map { (probability(model, it.x) - it.y).pow(2) }.average()

/** The trained model, and the loss by epoch. */
fun fit(train: List<Example>): Pair<Model, Map<Int, Double>> {
    val generator = Generator()
    fun start() = 0.02 * generator.draw() - 0.01
    var model = Model(DoubleArray(INPUTS.size) { start() }, start())
    val order = train.toMutableList()
    val losses = mutableMapOf<Int, Double>()
    for (epoch in 0..<EPOCHS) {
        shuffle(order, generator)
        model = order.chunked(BATCH_SIZE).fold(model, ::step)
        model = Model(DoubleArray(INPUTS.size) { j -> model.weights[j] * (1 - DECAY) }, model.bias)
        if (epoch % REPORT_EVERY == 0) losses[epoch] = meanSquaredError(model, train)
    }
    return model to losses
}

fun confusion(model: Model, examples: List<Example>): Confusion {
    fun count(actual: Int, predicted: Boolean) =
        examples.count { it.y == actual && (probability(model, it.x) >= 0.5) == predicted }
    return Confusion(count(0, false), count(0, true), count(1, false), count(1, true))
}

fun ratio(part: Number, whole: Number) =
    if (whole.toDouble() == 0.0) 0.0 else part.toDouble() / whole.toDouble()

fun accuracy(counts: Confusion) = with(counts) { ratio(tn + tp, tn + fp + fn + tp) }

fun main(args: Array<String>) {
    val path = args.singleOrNull() ?: fail("usage: java -jar main.jar FILE")
    val (train, test) = readPeople(path)

    val (model, losses) = fit(train)
    val counts = confusion(model, test)
    val precision = ratio(counts.tp, counts.tp + counts.fp)
    val recall = ratio(counts.tp, counts.tp + counts.fn)

    println("train_count ${train.size}")
    println("test_count ${test.size}")
    for ((epoch, loss) in losses) println("loss_epoch_$epoch $loss")
    for ((j, name) in INPUTS.withIndex()) println("weight_$name ${model.weights[j]}")
    println("bias ${model.bias}")
    println("train_accuracy ${accuracy(confusion(model, train))}")
    println("test_accuracy ${accuracy(counts)}")
    println("true_negative ${counts.tn}")
    println("false_positive ${counts.fp}")
    println("false_negative ${counts.fn}")
    println("true_positive ${counts.tp}")
    println("precision $precision")
    println("recall $recall")
    println("f1 ${ratio(2 * precision * recall, precision + recall)}")
    println("probability ${probability(model, encode(33.0, "nebraska", 50_000.0, "conservative"))}")
}
