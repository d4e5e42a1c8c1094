# Logistic regression by full-batch gradient descent.
# A row is known by its line number. Parameters after a wide gap are local variables.

BEGIN {
    RATE = 0.5
    STEPS = 1000
    FS = ","
    if (ARGC != 2)
        fail("usage: awk -f main.awk FILE")
    read_header(ARGV[1], "hours,sleep,passed,split")
}

NR > 1 {
    if (NF != column_count)
        fail("wrong number of cells: " $0)
    read_student(NR)
}

END {
    # An exit in BEGIN still runs END.
    if (!failed)
        main()
}

function fail(message) {
    print message > "/dev/stderr"
    failed = 1
    exit 1
}

function read_header(path, required,    names, i) {
    if ((getline < path) < 0)
        fail("cannot read " path)
    close(path)
    column_count = NF
    for (i = 1; i <= NF; i++)
        column[$i] = i
    split(required, names)
    for (i = 1; i in names; i++)
        if (!(names[i] in column))
            fail("missing column " names[i])
}

# Arithmetic alone would take any text for a number, and most text for 0.
function number(name,    text) {
    text = $column[name]
    if (text !~ /^-?[0-9]*\.?[0-9]+$/)
        fail("not a number: " text)
    return +text
}

function read_student(row) {
    hours[row] = number("hours")
    sleep[row] = number("sleep")
    y[row] = number("passed")
    if ($column["split"] == "train")
        train[++train_count] = row
    else
        test[++test_count] = row
}

function standardise(feature,    i, total, mean, squares, deviation, row) {
    for (i = 1; i <= train_count; i++)
        total += feature[train[i]]
    mean = total / train_count
    for (i = 1; i <= train_count; i++)
        squares += (feature[train[i]] - mean) ^ 2
    deviation = sqrt(squares / (train_count - 1))
    for (row in feature)
        feature[row] = (feature[row] - mean) / deviation
}

# e to the power -|z|. Far from zero, gawk's exp prints a warning.
function falloff(z) {
    if (z < 0)
        z = -z
    return z < 700 ? exp(-z) : 0
}

function sigmoid(z,    small) {
    small = falloff(z)
    return (z >= 0 ? 1 : small) / (1 + small)
}

function score(weights, row) {
    return weights[1] + weights[2] * hours[row] + weights[3] * sleep[row]
}

function step(weights,    i, row, error, gradient, j) {
    for (i = 1; i <= train_count; i++) {
        row = train[i]
        error = sigmoid(score(weights, row)) - y[row]
        gradient[1] += error
        gradient[2] += error * hours[row]
        gradient[3] += error * sleep[row]
    }
    for (j = 1; j <= 3; j++)
        weights[j] -= RATE * gradient[j] / train_count
}

function log_loss(weights,    i, z, total) {
    for (i = 1; i <= train_count; i++) {
        z = score(weights, train[i])
        total += (z > 0 ? z : 0) - y[train[i]] * z + log(1 + falloff(z))
    }
    return total / train_count
}

function main(    weights, i, correct) {
    standardise(hours)
    standardise(sleep)

    weights[1] = weights[2] = weights[3] = 0
    for (i = 1; i <= STEPS; i++)
        step(weights)
    for (i = 1; i <= test_count; i++)
        correct += (sigmoid(score(weights, test[i])) >= 0.5) == y[test[i]]

    printf "train_count %d\n", train_count
    printf "test_count %d\n", test_count
    printf "intercept %.15g\n", weights[1]
    printf "weight_hours %.15g\n", weights[2]
    printf "weight_sleep %.15g\n", weights[3]
    printf "log_loss %.15g\n", log_loss(weights)
    printf "correct %d\n", correct
    printf "accuracy %.15g\n", correct / test_count
}
