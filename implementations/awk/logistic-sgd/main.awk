# Logistic regression by mini-batch descent with weight decay.
# A row is known by an offset into one flat array: its inputs are x[row + 1] to x[row + WIDTH].
# Parameters after a wide gap are local variables.

BEGIN {
    RATE = 0.01
    DECAY = 0.0001
    EPOCHS = 1000
    BATCH_SIZE = 10
    REPORT_EVERY = 200
    MODULUS = 2147483647
    FS = ","
    WIDTH = split("age,michigan,nebraska,oklahoma,income,conservative,moderate,liberal", INPUTS)
    if (ARGC != 2)
        fail("usage: awk -f main.awk FILE")
    read_header(ARGV[1], "sex,age,state,income,politics,split")
}

NR > 1 {
    if (NF != column_count)
        fail("wrong number of cells: " $0)
    read_person()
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

function wrap(n) {
    return n < 0 ? n + MODULUS : n
}

# Knuth's subtractive generator, seeded as .NET's Random(0).
function seed(    a, b, i, pass) {
    table[55] = a = 161803398
    b = 1
    for (i = 1; i <= 54; i++) {
        table[21 * i % 55] = b
        b = wrap(a - b)
        a = table[21 * i % 55]
    }
    for (pass = 1; pass <= 4; pass++)
        for (i = 1; i <= 55; i++)
            table[i] = wrap(table[i] - table[1 + (i + 30) % 55])
    first = 0
    second = 21
}

function draw() {
    first = first % 55 + 1
    second = second % 55 + 1
    table[first] = wrap(table[first] - table[second])
    return table[first] / MODULUS
}

# Appends the inputs to x and returns their row.
function encode(age, state, income, politics,    row, j) {
    row = WIDTH * row_count++
    x[row + 1] = age / 100
    for (j = 2; j <= 4; j++)
        x[row + j] = (state == INPUTS[j])
    x[row + 5] = income / 100000
    for (j = 6; j <= 8; j++)
        x[row + j] = (politics == INPUTS[j])
    return row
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

function read_person(    row) {
    row = encode(number("age"), $column["state"], number("income"), $column["politics"])
    y[row] = ($column["sex"] == "F")
    if ($column["split"] == "train")
        train[++train_count] = row
    else
        test[++test_count] = row
}

function sigmoid(z) {
    # Far from zero, gawk's exp prints a warning.
    return z < -700 ? 0 : z > 700 ? 1 : 1 / (1 + exp(-z))
}

function probability(row,    j, z) {
    for (j = 1; j <= WIDTH; j++)
        z += weights[j] * x[row + j]
    return sigmoid(z + bias)
}

function shuffle(order, n,    i, j, held) {
    for (i = 1; i <= n; i++) {
        j = i + int(draw() * (n - i + 1))
        held = order[i]
        order[i] = order[j]
        order[j] = held
    }
}

function step(order, start, stop,    i, j, row, error, gradient, total) {
    for (i = start; i <= stop; i++) {
        row = order[i]
        error = probability(row) - y[row]
        for (j = 1; j <= WIDTH; j++)
            gradient[j] += error * x[row + j]
        total += error
    }
    for (j = 1; j <= WIDTH; j++)
        weights[j] -= RATE * gradient[j]
    bias -= RATE * total
}

function mean_squared_error(rows, n,    i, total) {
    for (i = 1; i <= n; i++)
        total += (probability(rows[i]) - y[rows[i]]) ^ 2
    return total / n
}

# Sets the weights and the bias, and fills in the loss by epoch.
function fit(rows, n, losses,    i, j, order, epoch) {
    seed()
    for (j = 1; j <= WIDTH; j++)
        weights[j] = 0.02 * draw() - 0.01
    bias = 0.02 * draw() - 0.01
    for (i = 1; i <= n; i++)
        order[i] = rows[i]
    for (epoch = 0; epoch < EPOCHS; epoch++) {
        shuffle(order, n)
        for (i = 0; i < n; i += BATCH_SIZE)
            step(order, i + 1, i + BATCH_SIZE < n ? i + BATCH_SIZE : n)
        for (j = 1; j <= WIDTH; j++)
            weights[j] *= 1 - DECAY
        if (epoch % REPORT_EVERY == 0)
            losses[epoch] = mean_squared_error(rows, n)
    }
}

# Fills in counts by actual and predicted class.
function confusion(rows, n, counts,    i) {
    # Unset entries would count as 0, but passing one to a function can crash gawk 5.2.
    counts[0, 0] = counts[0, 1] = counts[1, 0] = counts[1, 1] = 0
    for (i = 1; i <= n; i++)
        counts[y[rows[i]], probability(rows[i]) >= 0.5]++
}

function ratio(part, whole) {
    return whole ? part / whole : 0
}

function accuracy(counts,    right) {
    right = counts[0, 0] + counts[1, 1]
    return ratio(right, right + counts[0, 1] + counts[1, 0])
}

function main(    losses, train_counts, counts, precision, recall, epoch, j) {
    fit(train, train_count, losses)
    confusion(train, train_count, train_counts)
    confusion(test, test_count, counts)
    precision = ratio(counts[1, 1], counts[1, 1] + counts[0, 1])
    recall = ratio(counts[1, 1], counts[1, 1] + counts[1, 0])

    printf "train_count %d\n", train_count
    printf "test_count %d\n", test_count
    for (epoch = 0; epoch < EPOCHS; epoch += REPORT_EVERY)
        printf "loss_epoch_%d %.15g\n", epoch, losses[epoch]
    for (j = 1; j <= WIDTH; j++)
        printf "weight_%s %.15g\n", INPUTS[j], weights[j]
    printf "bias %.15g\n", bias
    printf "train_accuracy %.15g\n", accuracy(train_counts)
    printf "test_accuracy %.15g\n", accuracy(counts)
    printf "true_negative %d\n", counts[0, 0]
    printf "false_positive %d\n", counts[0, 1]
    printf "false_negative %d\n", counts[1, 0]
    printf "true_positive %d\n", counts[1, 1]
    printf "precision %.15g\n", precision
    printf "recall %.15g\n", recall
    printf "f1 %.15g\n", ratio(2 * precision * recall, precision + recall)
    printf "probability %.15g\n", probability(encode(33, "nebraska", 50000, "conservative"))
}
