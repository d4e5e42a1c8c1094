REM Logistic regression by mini-batch descent with weight decay, in Yabasic.

RATE = 0.01
DECAY = 0.0001
EPOCHS = 1000
BATCH_SIZE = 10
REPORT_EVERY = 200
MODULUS = 2147483647
MAX_ROWS = 10000

DIM input_name$(8)
FOR j = 1 TO 8
    READ input_name$(j)
NEXT j
DATA "age", "michigan", "nebraska", "oklahoma", "income", "conservative", "moderate", "liberal"

REM Of the six inputs that are 1 or 0, a row keeps only the places of the two that are 1.
DIM age(MAX_ROWS), state(MAX_ROWS), income(MAX_ROWS), politics(MAX_ROWS), y(MAX_ROWS)
REM The numbers of the training rows and of the test rows.
DIM train(MAX_ROWS), test(MAX_ROWS)
DIM table(55), w(8), counts(1, 1)

main()
END

SUB wrap(n)
    IF n < 0 RETURN n + MODULUS
    RETURN n
END SUB

REM Knuth's subtractive generator, seeded as .NET's Random(0).
SUB seed()
    LOCAL i, a, b, pass
    a = 161803398 : b = 1
    table(55) = a
    FOR i = 1 TO 54
        table(MOD(21 * i, 55)) = b
        b = wrap(a - b)
        a = table(MOD(21 * i, 55))
    NEXT i
    FOR pass = 1 TO 4
        FOR i = 1 TO 55
            table(i) = wrap(table(i) - table(1 + MOD(i + 30, 55)))
        NEXT i
    NEXT pass
    first = 0 : second = 21
END SUB

SUB draw()
    first = MOD(first, 55) + 1
    second = MOD(second, 55) + 1
    table(first) = wrap(table(first) - table(second))
    RETURN table(first) / MODULUS
END SUB

SUB place(names$(), name$)
    LOCAL i
    FOR i = 1 TO ARRAYSIZE(names$(), 1)
        IF names$(i) = name$ RETURN i
    NEXT i
    ERROR "missing column " + name$
END SUB

SUB encode(row, years, state$, earnings, politics$)
    age(row) = years / 100
    state(row) = place(input_name$(), state$)
    income(row) = earnings / 100000
    politics(row) = place(input_name$(), politics$)
END SUB

REM VAL stops quietly at the first character that it cannot use.
SUB number(text$)
    LOCAL i, digits, marks
    FOR i = 1 TO LEN(text$)
        IF INSTR("0123456789", MID$(text$, i, 1)) digits = digits + 1
    NEXT i
    marks = (LEFT$(text$, 1) = "-") + (INSTR(text$, ".") > 0)
    IF digits = 0 OR digits + marks <> LEN(text$) ERROR "not a number: " + text$
    RETURN VAL(text$)
END SUB

SUB read_people(path$)
    LOCAL file, row, row$, cell$(1), width, years, earnings
    LOCAL sex_at, age_at, state_at, income_at, politics_at, split_at
    file = OPEN(path$, "r")
    IF NOT file ERROR "cannot read " + path$ + ": " + PEEK$("error")
    LINE INPUT #file row$
    width = SPLIT(row$, cell$(), ",")
    sex_at = place(cell$(), "sex")
    age_at = place(cell$(), "age")
    state_at = place(cell$(), "state")
    income_at = place(cell$(), "income")
    politics_at = place(cell$(), "politics")
    split_at = place(cell$(), "split")
    WHILE NOT EOF(file)
        LINE INPUT #file row$
        IF SPLIT(row$, cell$(), ",") <> width ERROR "wrong number of cells: " + row$
        row = row + 1
        years = number(cell$(age_at)) : earnings = number(cell$(income_at))
        encode(row, years, cell$(state_at), earnings, cell$(politics_at))
        y(row) = (cell$(sex_at) = "F")
        IF cell$(split_at) = "train" THEN
            train_count = train_count + 1
            train(train_count) = row
        ELSE
            test_count = test_count + 1
            test(test_count) = row
        ENDIF
    WEND
    CLOSE file
END SUB

SUB sigmoid(z)
    RETURN 1 / (1 + EXP(-z))
END SUB

SUB probability(row)
    RETURN sigmoid(w(1) * age(row) + w(state(row)) + w(5) * income(row) + w(politics(row)) + bias)
END SUB

SUB shuffle()
    LOCAL i, j, held
    FOR i = 1 TO train_count
        j = i + INT(draw() * (train_count - i + 1))
        held = train(i) : train(i) = train(j) : train(j) = held
    NEXT i
END SUB

SUB take_step(start, finish)
    LOCAL i, row, residual, gradient(8), total
    FOR i = start TO finish
        row = train(i)
        residual = probability(row) - y(row)
        gradient(1) = gradient(1) + residual * age(row)
        gradient(state(row)) = gradient(state(row)) + residual
        gradient(5) = gradient(5) + residual * income(row)
        gradient(politics(row)) = gradient(politics(row)) + residual
        total = total + residual
    NEXT i
    FOR i = 1 TO 8
        w(i) = w(i) - RATE * gradient(i)
    NEXT i
    bias = bias - RATE * total
END SUB

SUB mean_squared_error()
    LOCAL i, total
    FOR i = 1 TO train_count
        total = total + (probability(train(i)) - y(train(i))) ^ 2
    NEXT i
    RETURN total / train_count
END SUB

SUB fit()
    LOCAL j, epoch, start
    seed()
    FOR j = 1 TO 8
        w(j) = 0.02 * draw() - 0.01
    NEXT j
    bias = 0.02 * draw() - 0.01
    FOR epoch = 0 TO EPOCHS - 1
        shuffle()
        FOR start = 1 TO train_count STEP BATCH_SIZE
            take_step(start, MIN(start + BATCH_SIZE - 1, train_count))
        NEXT start
        FOR j = 1 TO 8
            w(j) = w(j) * (1 - DECAY)
        NEXT j
        IF MOD(epoch, REPORT_EVERY) = 0 show("loss_epoch_" + STR$(epoch), mean_squared_error())
    NEXT epoch
END SUB

REM Fills counts(actual, predicted).
SUB confusion(rows(), n)
    LOCAL i, predicted
    counts(0, 0) = 0 : counts(0, 1) = 0 : counts(1, 0) = 0 : counts(1, 1) = 0
    FOR i = 1 TO n
        predicted = (probability(rows(i)) >= 0.5)
        counts(y(rows(i)), predicted) = counts(y(rows(i)), predicted) + 1
    NEXT i
END SUB

SUB ratio(part, whole)
    IF whole = 0 RETURN 0
    RETURN part / whole
END SUB

SUB accuracy(n)
    RETURN ratio(counts(0, 0) + counts(1, 1), n)
END SUB

SUB show(name$, value)
    PRINT name$, " ", value USING "%.15g"
END SUB

SUB main()
    LOCAL j, precision, recall
    read_people(PEEK$("argument"))
    PRINT "train_count ", train_count
    PRINT "test_count ", test_count

    fit()
    FOR j = 1 TO 8
        show("weight_" + input_name$(j), w(j))
    NEXT j
    show("bias", bias)

    confusion(train(), train_count)
    show("train_accuracy", accuracy(train_count))
    confusion(test(), test_count)
    show("test_accuracy", accuracy(test_count))
    PRINT "true_negative ", counts(0, 0)
    PRINT "false_positive ", counts(0, 1)
    PRINT "false_negative ", counts(1, 0)
    PRINT "true_positive ", counts(1, 1)
    precision = ratio(counts(1, 1), counts(1, 1) + counts(0, 1))
    recall = ratio(counts(1, 1), counts(1, 1) + counts(1, 0))
    show("precision", precision)
    show("recall", recall)
    show("f1", ratio(2 * precision * recall, precision + recall))

    REM Arrays start at 0, which leaves a spare row.
    encode(0, 33, "nebraska", 50000, "conservative")
    show("probability", probability(0))
END SUB
