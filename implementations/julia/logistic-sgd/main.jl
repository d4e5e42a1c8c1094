# Logistic regression by mini-batch descent with weight decay.

using Printf

const RATE = 0.01
const DECAY = 0.0001
const EPOCHS = 1000
const BATCH_SIZE = 10
const REPORT_EVERY = 200
const MODULUS = 2147483647
const STATES = ["michigan", "nebraska", "oklahoma"]
const POLITICS = ["conservative", "moderate", "liberal"]
const INPUTS = ["age"; STATES; "income"; POLITICS]

"Each example is a column of `x`, so that its inputs lie together in memory."
struct Examples
    x::Matrix{Float64}
    y::Vector{Int}
end

struct Model
    weights::Vector{Float64}
    bias::Float64
end

"Knuth's subtractive generator, seeded as .NET's Random(0)."
mutable struct Generator
    table::Vector{Int}
    first::Int
    second::Int
end

function Generator()
    table = zeros(Int, 55)
    table[55] = a = 161803398
    b = 1
    for i in 1:54
        table[21i % 55] = b
        a, b = b, mod(a - b, MODULUS)
    end
    for _ in 1:4, i in 1:55
        table[i] = mod(table[i] - table[1 + (i + 30) % 55], MODULUS)
    end
    return Generator(table, 0, 21)
end

function draw!(generator)
    table = generator.table
    first = generator.first = generator.first % 55 + 1
    second = generator.second = generator.second % 55 + 1
    table[first] = mod(table[first] - table[second], MODULUS)
    return table[first] / MODULUS
end

function encode(age, state, income, politics)
    return [age / 100; STATES .== state; income / 100000; POLITICS .== politics]
end

function fail(message)
    println(stderr, message)
    exit(1)
end

function number(text)
    value = something(tryparse(Float64, text), NaN)
    return isfinite(value) ? value : fail("not a number: $text")
end

"The training rows and the test rows."
function read_people(path)
    isfile(path) || fail("cannot read $path: no such file")
    lines = readlines(path)
    header = split(popfirst!(lines), ',')
    column(name) = @something findfirst(==(name), header) fail("missing column $name")
    x = zeros(length(INPUTS), length(lines))
    y = zeros(Int, length(lines))
    train, test = Int[], Int[]
    for (i, line) in enumerate(lines)
        row = split(line, ',')
        length(row) == length(header) || fail("wrong number of cells: $line")
        age = number(row[column("age")])
        income = number(row[column("income")])
        x[:, i] = encode(age, row[column("state")], income, row[column("politics")])
        y[i] = row[column("sex")] == "F"
        push!(row[column("split")] == "train" ? train : test, i)
    end
    return Examples(x[:, train], y[train]), Examples(x[:, test], y[test])
end

sigmoid(z) = 1 / (1 + exp(-z))

probability(model, x) = sigmoid.(x' * model.weights .+ model.bias)

function shuffle!(order, generator)
    for i in eachindex(order)
        j = i + floor(Int, draw!(generator) * (length(order) - i + 1))
        order[i], order[j] = order[j], order[i]
    end
end

function step(model, x, y)
    errors = probability(model, x) - y
    return Model(model.weights - RATE * (x * errors), model.bias - RATE * sum(errors))
end

function mean_squared_error(model, examples)
    errors = probability(model, examples.x) - examples.y
    return errors' * errors / length(errors)
end

"The trained model, and the loss by epoch."
function fit(train)
    generator = Generator()
    initial = [0.02 * draw!(generator) - 0.01 for _ in 1:(length(INPUTS) + 1)]
    model = Model(initial[1:(end - 1)], initial[end])
    order = collect(eachindex(train.y))
    losses = Pair{Int,Float64}[]
    for epoch in 0:(EPOCHS - 1)
        shuffle!(order, generator)
        for start in 1:BATCH_SIZE:length(order)
            batch = order[start:min(start + BATCH_SIZE - 1, end)]
            model = step(model, train.x[:, batch], train.y[batch])
        end
        model = Model((1 - DECAY) * model.weights, model.bias)
        epoch % REPORT_EVERY == 0 && push!(losses, epoch => mean_squared_error(model, train))
    end
    return model, losses
end

"Counts by actual and predicted class, each plus one."
function confusion(model, examples)
    counts = zeros(Int, 2, 2)
    for (y, p) in zip(examples.y, probability(model, examples.x))
        counts[y + 1, (p >= 0.5) + 1] += 1
    end
    return counts
end

ratio(part, whole) = whole == 0 ? 0.0 : part / whole

accuracy(counts) = ratio(counts[1, 1] + counts[2, 2], sum(counts))

report(name, value::Int) = println("$name $value")
report(name, value::Float64) = println(@sprintf("%s %.15g", name, value))

function (@main)(args)
    length(args) == 1 || fail("usage: main.jl FILE")
    train, test = read_people(args[1])

    model, losses = fit(train)
    counts = confusion(model, test)
    precision = ratio(counts[2, 2], counts[2, 2] + counts[1, 2])
    recall = ratio(counts[2, 2], counts[2, 2] + counts[2, 1])

    report("train_count", length(train.y))
    report("test_count", length(test.y))
    for (epoch, loss) in losses
        report("loss_epoch_$epoch", loss)
    end
    for (name, weight) in zip(INPUTS, model.weights)
        report("weight_$name", weight)
    end
    report("bias", model.bias)
    report("train_accuracy", accuracy(confusion(model, train)))
    report("test_accuracy", accuracy(counts))
    report("true_negative", counts[1, 1])
    report("false_positive", counts[1, 2])
    report("false_negative", counts[2, 1])
    report("true_positive", counts[2, 2])
    report("precision", precision)
    report("recall", recall)
    report("f1", ratio(2 * precision * recall, precision + recall))
    report("probability", probability(model, encode(33, "nebraska", 50000, "conservative")))
    return 0
end
