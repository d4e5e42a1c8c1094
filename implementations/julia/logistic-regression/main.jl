# Logistic regression by full-batch gradient descent.

using Printf

const RATE = 0.5
const STEPS = 1000

struct Student
    hours::Float64
    sleep::Float64
    passed::Bool
end

struct Examples
    x::Matrix{Float64}
    y::Vector{Float64}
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
function read_students(path)
    isfile(path) || fail("cannot read $path: no such file")
    lines = readlines(path)
    header = split(popfirst!(lines), ',')
    column(name) = @something findfirst(==(name), header) fail("missing column $name")
    train, test = Student[], Student[]
    for line in lines
        row = split(line, ',')
        length(row) == length(header) || fail("wrong number of cells: $line")
        hours = number(row[column("hours")])
        sleep = number(row[column("sleep")])
        student = Student(hours, sleep, number(row[column("passed")]) == 1)
        push!(row[column("split")] == "train" ? train : test, student)
    end
    return train, test
end

function zscores(values, sample)
    mean = sum(sample) / length(sample)
    deviation = sqrt(sum(abs2, sample .- mean) / (length(sample) - 1))
    return (values .- mean) / deviation
end

function standardise(students, train)
    hours = zscores([s.hours for s in students], [s.hours for s in train])
    sleep = zscores([s.sleep for s in students], [s.sleep for s in train])
    return Examples([ones(length(students)) hours sleep], [s.passed for s in students])
end

sigmoid(z) = 1 / (1 + exp(-z))

function step(weights, train)
    errors = sigmoid.(train.x * weights) .- train.y
    return weights - RATE * (train.x' * errors) / length(errors)
end

function log_loss(weights, train)
    z = train.x * weights
    return sum(@. max(z, 0) - train.y * z + log1p(exp(-abs(z)))) / length(z)
end

report(name, value::Int) = println("$name $value")
report(name, value::Float64) = println(@sprintf("%s %.15g", name, value))

function (@main)(args)
    length(args) == 1 || fail("usage: main.jl FILE")
    train_students, test_students = read_students(args[1])
    train = standardise(train_students, train_students)
    test = standardise(test_students, train_students)

    weights = zeros(3)
    for _ in 1:STEPS
        weights = step(weights, train)
    end
    correct = count((sigmoid.(test.x * weights) .>= 0.5) .== test.y)

    report("train_count", length(train.y))
    report("test_count", length(test.y))
    report("intercept", weights[1])
    report("weight_hours", weights[2])
    report("weight_sleep", weights[3])
    report("log_loss", log_loss(weights, train))
    report("correct", correct)
    report("accuracy", correct / length(test.y))
    return 0
end
