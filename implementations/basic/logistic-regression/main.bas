REM Logistic regression by full-batch gradient descent, in Yabasic.

RATE = 0.5
STEPS = 1000
MAX_ROWS = 10000

DIM hours(MAX_ROWS), slept(MAX_ROWS), passed(MAX_ROWS), training(MAX_ROWS)
DIM w(2)

main()
END

SUB column(header$(), name$)
    LOCAL i
    FOR i = 1 TO ARRAYSIZE(header$(), 1)
        IF header$(i) = name$ RETURN i
    NEXT i
    ERROR "missing column " + name$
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

SUB read_students(path$)
    LOCAL file, row$, cell$(1), width, hours_at, sleep_at, passed_at, split_at
    file = OPEN(path$, "r")
    IF NOT file ERROR "cannot read " + path$ + ": " + PEEK$("error")
    LINE INPUT #file row$
    width = SPLIT(row$, cell$(), ",")
    hours_at = column(cell$(), "hours")
    sleep_at = column(cell$(), "sleep")
    passed_at = column(cell$(), "passed")
    split_at = column(cell$(), "split")
    WHILE NOT EOF(file)
        LINE INPUT #file row$
        IF SPLIT(row$, cell$(), ",") <> width ERROR "wrong number of cells: " + row$
        rows = rows + 1
        hours(rows) = number(cell$(hours_at))
        slept(rows) = number(cell$(sleep_at))
        passed(rows) = number(cell$(passed_at))
        training(rows) = (cell$(split_at) = "train")
        train_count = train_count + training(rows)
    WEND
    CLOSE file
END SUB

REM Arrays are passed by reference, so this rescales the feature in place.
SUB standardise(feature())
    LOCAL i, total, mean, squares, deviation
    FOR i = 1 TO rows
        IF training(i) total = total + feature(i)
    NEXT i
    mean = total / train_count
    FOR i = 1 TO rows
        IF training(i) squares = squares + (feature(i) - mean) ^ 2
    NEXT i
    deviation = SQRT(squares / (train_count - 1))
    FOR i = 1 TO rows
        feature(i) = (feature(i) - mean) / deviation
    NEXT i
END SUB

SUB sigmoid(z)
    RETURN 1 / (1 + EXP(-z))
END SUB

SUB score(i)
    RETURN w(0) + w(1) * hours(i) + w(2) * slept(i)
END SUB

SUB take_step()
    LOCAL i, residual, gradient(2)
    FOR i = 1 TO rows
        IF training(i) THEN
            residual = sigmoid(score(i)) - passed(i)
            gradient(0) = gradient(0) + residual
            gradient(1) = gradient(1) + residual * hours(i)
            gradient(2) = gradient(2) + residual * slept(i)
        ENDIF
    NEXT i
    FOR i = 0 TO 2
        w(i) = w(i) - RATE * gradient(i) / train_count
    NEXT i
END SUB

SUB log_loss()
    LOCAL i, z, total
    FOR i = 1 TO rows
        z = score(i)
        IF training(i) total = total + MAX(z, 0) - passed(i) * z + LOG(1 + EXP(-ABS(z)))
    NEXT i
    RETURN total / train_count
END SUB

SUB main()
    LOCAL i, correct
    read_students(PEEK$("argument"))
    standardise(hours())
    standardise(slept())

    FOR i = 1 TO STEPS
        take_step()
    NEXT i
    FOR i = 1 TO rows
        IF (sigmoid(score(i)) >= 0.5) = passed(i) AND NOT training(i) correct = correct + 1
    NEXT i

    PRINT "train_count ", train_count
    PRINT "test_count ", rows - train_count
    PRINT "intercept ", w(0) USING "%.15g"
    PRINT "weight_hours ", w(1) USING "%.15g"
    PRINT "weight_sleep ", w(2) USING "%.15g"
    PRINT "log_loss ", log_loss() USING "%.15g"
    PRINT "correct ", correct
    PRINT "accuracy ", correct / (rows - train_count) USING "%.15g"
END SUB
