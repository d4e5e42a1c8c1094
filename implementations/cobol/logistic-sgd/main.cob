*> Logistic regression by mini-batch descent with weight decay, in fixed-point decimals.
IDENTIFICATION DIVISION.
PROGRAM-ID. logistic-sgd.

ENVIRONMENT DIVISION.
CONFIGURATION SECTION.
SPECIAL-NAMES. CLASS unsigned-text IS "0" THRU "9" "." " ".
REPOSITORY. FUNCTION ALL INTRINSIC.
INPUT-OUTPUT SECTION.
FILE-CONTROL.
    SELECT csv-file ASSIGN TO csv-path ORGANIZATION LINE SEQUENTIAL FILE STATUS csv-status.

DATA DIVISION.
FILE SECTION.
FD  csv-file.
01  csv-line                PIC X(256).

WORKING-STORAGE SECTION.
01  rate                    CONSTANT AS 0.01.
01  decay                   CONSTANT AS 0.0001.
01  epochs                  CONSTANT AS 1000.
01  batch-size              CONSTANT AS 10.
01  report-every            CONSTANT AS 200.
01  modulus                 CONSTANT AS 2147483647.
01  age-input               CONSTANT AS 1.
01  income-input            CONSTANT AS 5.
01  input-names             VALUE "age         michigan    nebraska    oklahoma    "
                                & "income      conservativemoderate    liberal     ".
    05  input-name          PIC X(12) OCCURS 8 INDEXED BY j.

01  csv-path                PIC X(4096).
01  csv-status              PIC XX.
    88  csv-ok              VALUE "00".
    88  csv-ended           VALUE "10".
01  items.
    05  item                PIC X(40) OCCURS 6 INDEXED BY c.
01  column-names            VALUE "sex     age     state   income  politicssplit   ".
    05  column-name         PIC X(8) OCCURS 6.
01  column-places.
    05  place               BINARY-LONG OCCURS 6.

01  person.
    05  age                 PIC 9(4)V9(15).
    05  state               PIC X(12).
    05  income              PIC S9(10)V9(15).
    05  politics            PIC X(12).

*> Of the six inputs that are 1 or 0, an example keeps only the places of the two that are 1.
01  example.
    05  x-age               PIC S9(3)V9(15) COMP-5.
    05  x-income            PIC S9(5)V9(13) COMP-5.
    05  state-input         USAGE INDEX.
    05  politics-input      USAGE INDEX.
    05  y                   PIC 9 COMP-5.
01  example-size            CONSTANT AS LENGTH OF example.
01  train-count             BINARY-LONG VALUE 0.
01  test-count              BINARY-LONG VALUE 0.
01  examples.
    05  train-row           PIC X(example-size) OCCURS 10000 INDEXED BY i.
    05  test-row            PIC X(example-size) OCCURS 10000.

01  generator.
    05  t                   BINARY-LONG OCCURS 55 INDEXED BY first-tap second-tap.
    05  r                   BINARY-LONG.
    05  previous-r          BINARY-LONG.

*> Results keep 24 decimals, so that one as small as 1e-9 still has twelve significant digits.
01  model.
    05  weight              PIC S9(6)V9(24) PACKED-DECIMAL OCCURS 8.
    05  bias                PIC S9(6)V9(24) PACKED-DECIMAL.
01  gradient.
    05  slope               PIC S9(6)V9(24) PACKED-DECIMAL OCCURS 8.
    05  bias-slope          PIC S9(6)V9(24) PACKED-DECIMAL.
01  p                       PIC S9V9(24) PACKED-DECIMAL.
01  residual                PIC S9V9(24) PACKED-DECIMAL.
01  epoch                   BINARY-LONG.
01  batch-start             USAGE INDEX.
01  partner                 BINARY-LONG.

*> The score is kept as text, so that its digits can be read off in groups.
01  z                       PIC S9(11)V9(15) SIGN LEADING SEPARATE.
01  FILLER REDEFINES z.
    05  z-sign              PIC X.
        88  z-negative      VALUE "-".
    05  thousandths         PIC 9(14).
    05  rest                PIC VPPP9(12).
01  exp-size                CONSTANT AS 35000.
01  exp-table.
    05  exp-minus           PIC 9V9(28) PACKED-DECIMAL OCCURS exp-size INDEXED BY k.
01  exp-factor              PIC 9V9(28) PACKED-DECIMAL.

01  confusion.
    05  true-negative       BINARY-LONG.
    05  false-positive      BINARY-LONG.
    05  false-negative      BINARY-LONG.
    05  true-positive       BINARY-LONG.
01  squares                 PIC 9(5)V9(24) PACKED-DECIMAL.
01  shown-count             PIC Z(4)9.
01  shown                   PIC -(7)9.9(21).

PROCEDURE DIVISION.
main.
    ACCEPT csv-path FROM ARGUMENT-VALUE
    PERFORM read-people
    MOVE train-count TO shown-count
    DISPLAY "train_count " TRIM(shown-count)
    MOVE test-count TO shown-count
    DISPLAY "test_count " TRIM(shown-count)
    PERFORM tabulate-exp
    PERFORM fit
    PERFORM print-model
    PERFORM print-accuracies
    PERFORM print-confusion
    PERFORM print-probability
    STOP RUN.

*> Knuth's subtractive generator, seeded as .NET's Random(0).
seed-generator.
    MOVE 161803398 TO t(55) previous-r
    MOVE 1 TO r
    PERFORM VARYING i FROM 1 BY 1 UNTIL i > 54
        COMPUTE k = MOD(21 * i, 55)
        MOVE r TO t(k)
        COMPUTE r = MOD(previous-r - r, modulus)
        MOVE t(k) TO previous-r
    END-PERFORM
    *> Each of the four mixing passes is 55 draws with the taps 31 apart.
    SET first-tap TO 55
    SET second-tap TO 31
    PERFORM draw 220 TIMES
    SET second-tap TO 21.

draw.
    SET first-tap second-tap UP BY 1
    IF first-tap > 55 SET first-tap TO 1 END-IF
    IF second-tap > 55 SET second-tap TO 1 END-IF
    SUBTRACT t(second-tap) FROM t(first-tap)
    IF t(first-tap) < 0 ADD modulus TO t(first-tap) END-IF
    MOVE t(first-tap) TO r.

encode.
    COMPUTE x-age ROUNDED = age / 100
    COMPUTE x-income ROUNDED = income / 100000
    PERFORM VARYING j FROM 1 BY 1 UNTIL j > 8
        EVALUATE input-name(j)
            WHEN state    SET state-input TO j
            WHEN politics SET politics-input TO j
        END-EVALUATE
    END-PERFORM.

read-people.
    OPEN INPUT csv-file
    IF NOT csv-ok
        DISPLAY "cannot read " TRIM(csv-path) ": file status " csv-status UPON SYSERR
        STOP RUN RETURNING 1
    END-IF
    PERFORM read-items
    PERFORM find-column VARYING j FROM 1 BY 1 UNTIL j > 6
    PERFORM read-items
    PERFORM UNTIL csv-ended
        PERFORM check-item VARYING j FROM 1 BY 1 UNTIL j > 6
        MOVE NUMVAL(item(place(2))) TO age
        MOVE item(place(3)) TO state
        MOVE NUMVAL(item(place(4))) TO income
        MOVE item(place(5)) TO politics
        PERFORM encode
        IF item(place(1)) = "F" MOVE 1 TO y ELSE MOVE 0 TO y END-IF
        IF item(place(6)) = "train"
            ADD 1 TO train-count
            MOVE example TO train-row(train-count)
        ELSE
            ADD 1 TO test-count
            MOVE example TO test-row(test-count)
        END-IF
        PERFORM read-items
    END-PERFORM
    CLOSE csv-file.

read-items.
    READ csv-file
    IF NOT csv-ok AND NOT csv-ended
        DISPLAY "cannot read " TRIM(csv-path) ": file status " csv-status UPON SYSERR
        PERFORM refuse-file
    END-IF
    MOVE SPACES TO items
    UNSTRING csv-line DELIMITED BY "," INTO item(1) item(2) item(3) item(4) item(5) item(6).

find-column.
    SET c TO 1
    SEARCH item
        AT END
            DISPLAY "missing column " TRIM(column-name(j)) UPON SYSERR
            PERFORM refuse-file
        WHEN item(c) = column-name(j)
            SET place(j) TO c
    END-SEARCH.

*> TEST-NUMVAL alone lets a sign in the middle pass, as in 7-3.
check-item.
    IF item(place(j)) = SPACES
        DISPLAY "missing cell: " TRIM(csv-line) UPON SYSERR
        PERFORM refuse-file
    END-IF
    IF (column-name(j) = "age" OR "income")
            AND (TEST-NUMVAL(item(place(j))) NOT = 0 OR item(place(j))(2:) IS NOT unsigned-text)
        DISPLAY "not a number: " TRIM(item(place(j))) UPON SYSERR
        PERFORM refuse-file
    END-IF.

refuse-file.
    CLOSE csv-file
    STOP RUN RETURNING 1.

*> FUNCTION EXP is too slow to call for every row. Entry k + 1 is exp(-k / 1000).
tabulate-exp.
    COMPUTE exp-factor ROUNDED = EXP(-0.001)
    MOVE 1 TO exp-minus(1)
    PERFORM VARYING k FROM 2 BY 1 UNTIL k > exp-size
        COMPUTE exp-minus(k) ROUNDED = exp-minus(k - 1) * exp-factor
    END-PERFORM.

*> exp(-|z|) is a table entry times a short series. Past the table it is 0 to 15 decimals.
sigmoid.
    IF thousandths < exp-size
        COMPUTE p = 1 / (1 + exp-minus(thousandths + 1)
            * (1 - rest * (1 - rest * (0.5 - rest * 0.16663))))
    ELSE
        MOVE 1 TO p
    END-IF
    IF z-negative
        COMPUTE p = 1 - p
    END-IF.

probability.
    COMPUTE z = weight(state-input) + weight(politics-input) + bias
        + weight(income-input) * x-income + weight(age-input) * x-age
    PERFORM sigmoid.

shuffle.
    PERFORM VARYING i FROM 1 BY 1 UNTIL i > train-count
        PERFORM draw
        COMPUTE partner = i + r * (train-count - i + 1) / modulus
        MOVE train-row(partner) TO example
        MOVE train-row(i) TO train-row(partner)
        MOVE example TO train-row(i)
    END-PERFORM.

take-step.
    INITIALIZE gradient
    PERFORM VARYING i FROM batch-start BY 1 UNTIL i >= batch-start + batch-size OR i > train-count
        MOVE train-row(i) TO example
        PERFORM probability
        COMPUTE residual ROUNDED = p - y
        COMPUTE slope(age-input) = slope(age-input) + residual * x-age
        COMPUTE slope(income-input) = slope(income-input) + residual * x-income
        ADD residual TO slope(state-input) slope(politics-input) bias-slope
    END-PERFORM
    PERFORM VARYING j FROM 1 BY 1 UNTIL j > 8
        COMPUTE weight(j) ROUNDED = weight(j) - rate * slope(j)
    END-PERFORM
    COMPUTE bias ROUNDED = bias - rate * bias-slope.

mean-squared-error.
    MOVE 0 TO squares
    PERFORM VARYING i FROM 1 BY 1 UNTIL i > train-count
        MOVE train-row(i) TO example
        PERFORM probability
        COMPUTE squares = squares + (p - y) * (p - y)
    END-PERFORM
    MOVE epoch TO shown-count
    COMPUTE shown ROUNDED = squares / train-count
    DISPLAY "loss_epoch_" TRIM(shown-count) " " TRIM(shown).

fit.
    PERFORM seed-generator
    PERFORM VARYING j FROM 1 BY 1 UNTIL j > 8
        PERFORM draw
        COMPUTE weight(j) ROUNDED = 0.02 * r / modulus - 0.01
    END-PERFORM
    PERFORM draw
    COMPUTE bias ROUNDED = 0.02 * r / modulus - 0.01
    PERFORM VARYING epoch FROM 0 BY 1 UNTIL epoch = epochs
        PERFORM shuffle
        PERFORM take-step VARYING batch-start FROM 1 BY batch-size UNTIL batch-start > train-count
        PERFORM VARYING j FROM 1 BY 1 UNTIL j > 8
            COMPUTE weight(j) ROUNDED = weight(j) * (1 - decay)
        END-PERFORM
        IF MOD(epoch, report-every) = 0
            PERFORM mean-squared-error
        END-IF
    END-PERFORM.

add-to-confusion.
    PERFORM probability
    EVALUATE y ALSO p >= 0.5
        WHEN 0 ALSO FALSE ADD 1 TO true-negative
        WHEN 0 ALSO TRUE  ADD 1 TO false-positive
        WHEN 1 ALSO FALSE ADD 1 TO false-negative
        WHEN 1 ALSO TRUE  ADD 1 TO true-positive
    END-EVALUATE.

print-model.
    PERFORM VARYING j FROM 1 BY 1 UNTIL j > 8
        COMPUTE shown ROUNDED = weight(j)
        DISPLAY "weight_" TRIM(input-name(j)) " " TRIM(shown)
    END-PERFORM
    COMPUTE shown ROUNDED = bias
    DISPLAY "bias " TRIM(shown).

print-accuracies.
    INITIALIZE confusion
    PERFORM VARYING i FROM 1 BY 1 UNTIL i > train-count
        MOVE train-row(i) TO example
        PERFORM add-to-confusion
    END-PERFORM
    COMPUTE shown ROUNDED = (true-negative + true-positive) / train-count
    DISPLAY "train_accuracy " TRIM(shown)
    INITIALIZE confusion
    PERFORM VARYING i FROM 1 BY 1 UNTIL i > test-count
        MOVE test-row(i) TO example
        PERFORM add-to-confusion
    END-PERFORM
    COMPUTE shown ROUNDED = (true-negative + true-positive) / test-count
    DISPLAY "test_accuracy " TRIM(shown).

*> Dividing by zero is a size error.
print-confusion.
    MOVE true-negative TO shown-count
    DISPLAY "true_negative " TRIM(shown-count)
    MOVE false-positive TO shown-count
    DISPLAY "false_positive " TRIM(shown-count)
    MOVE false-negative TO shown-count
    DISPLAY "false_negative " TRIM(shown-count)
    MOVE true-positive TO shown-count
    DISPLAY "true_positive " TRIM(shown-count)
    COMPUTE shown ROUNDED = true-positive / (true-positive + false-positive)
        ON SIZE ERROR MOVE 0 TO shown
    END-COMPUTE
    DISPLAY "precision " TRIM(shown)
    COMPUTE shown ROUNDED = true-positive / (true-positive + false-negative)
        ON SIZE ERROR MOVE 0 TO shown
    END-COMPUTE
    DISPLAY "recall " TRIM(shown)
    COMPUTE shown ROUNDED = 2 * true-positive
            / (2 * true-positive + false-positive + false-negative)
        ON SIZE ERROR MOVE 0 TO shown
    END-COMPUTE
    DISPLAY "f1 " TRIM(shown).

print-probability.
    MOVE 33 TO age
    MOVE "nebraska" TO state
    MOVE 50000 TO income
    MOVE "conservative" TO politics
    PERFORM encode
    PERFORM probability
    COMPUTE shown ROUNDED = p
    DISPLAY "probability " TRIM(shown).
