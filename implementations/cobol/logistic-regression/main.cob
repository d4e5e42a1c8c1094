*> Logistic regression by full-batch gradient descent, in fixed-point decimals.
IDENTIFICATION DIVISION.
PROGRAM-ID. logistic-regression.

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
01  rate                    CONSTANT AS 0.5.
01  steps                   CONSTANT AS 1000.

01  csv-path                PIC X(4096).
01  csv-status              PIC XX.
    88  csv-ok              VALUE "00".
    88  csv-ended           VALUE "10".
01  items.
    05  item                PIC X(40) OCCURS 4 INDEXED BY c.
01  column-names            VALUE "hours sleep passedsplit".
    05  column-name         PIC X(6) OCCURS 4.
01  column-places.
    05  place               BINARY-LONG OCCURS 4.

01  student-count           BINARY-LONG VALUE 0.
01  students.
    05  student             OCCURS 10000 INDEXED BY s.
        10  feature         PIC S9(10)V9(15) PACKED-DECIMAL OCCURS 2.
        10  passed          PIC 9.
        10  split           PIC X(5).
            88  in-training VALUE "train".
01  scales.
    05  feature-mean        PIC S9(10)V9(28) PACKED-DECIMAL OCCURS 2.
    05  deviation           PIC S9(10)V9(28) PACKED-DECIMAL OCCURS 2.
01  total                   PIC S9(14)V9(24) PACKED-DECIMAL.
01  widest                  PIC S9(10)V9(28) PACKED-DECIMAL.

*> A scaled training value is below 100, and a step moves a weight by 0.5 at most. Results keep
*> 24 decimals, so that one as small as 1e-9 still has twelve significant digits to print.
01  train-count             BINARY-LONG VALUE 0.
01  examples.
    05  example             OCCURS 10000 INDEXED BY i.
        10  x               PIC S9(3)V9(15) COMP-5 OCCURS 2.
        10  y               PIC 9 COMP-5.
01  model.
    05  intercept           PIC S9(3)V9(24) PACKED-DECIMAL VALUE 0.
    05  weight              PIC S9(3)V9(24) PACKED-DECIMAL VALUE 0 OCCURS 2.
01  gradient.
    05  intercept-slope     PIC S9(7)V9(24) PACKED-DECIMAL.
    05  slope               PIC S9(7)V9(24) PACKED-DECIMAL OCCURS 2.
01  p                       PIC S9V9(24) PACKED-DECIMAL.
01  residual                PIC S9V9(24) PACKED-DECIMAL.
01  j                       USAGE INDEX.

*> The score is kept as text, so that its digits can be read off in groups.
01  z                       PIC S9(6)V9(15) SIGN LEADING SEPARATE.
01  FILLER REDEFINES z.
    05  z-sign              PIC X.
        88  z-negative      VALUE "-".
    05  thousandths         PIC 9(9).
    05  rest                PIC VPPP9(12).
01  exp-size                CONSTANT AS 35000.
01  exp-table.
    05  exp-minus           PIC 9V9(28) PACKED-DECIMAL OCCURS exp-size INDEXED BY k.
01  exp-factor              PIC 9V9(28) PACKED-DECIMAL.

01  test-count              BINARY-LONG VALUE 0.
01  correct                 BINARY-LONG VALUE 0.
01  predicted               PIC 9.
01  loss                    PIC S9(10)V9(24) PACKED-DECIMAL VALUE 0.
01  shown-count             PIC Z(4)9.
01  shown                   PIC -(6)9.9(21).

PROCEDURE DIVISION.
main.
    ACCEPT csv-path FROM ARGUMENT-VALUE
    PERFORM read-students
    PERFORM measure-feature VARYING j FROM 1 BY 1 UNTIL j > 2
    PERFORM standardise
    PERFORM tabulate-exp
    PERFORM take-step steps TIMES
    PERFORM log-loss
    PERFORM count-correct
    PERFORM print-metrics
    STOP RUN.

read-students.
    OPEN INPUT csv-file
    IF NOT csv-ok
        DISPLAY "cannot read " TRIM(csv-path) ": file status " csv-status UPON SYSERR
        STOP RUN RETURNING 1
    END-IF
    PERFORM read-items
    PERFORM find-column VARYING j FROM 1 BY 1 UNTIL j > 4
    PERFORM read-items
    PERFORM VARYING s FROM 1 BY 1 UNTIL csv-ended
        PERFORM check-item VARYING j FROM 1 BY 1 UNTIL j > 4
        MOVE NUMVAL(item(place(1))) TO feature(s, 1)
        MOVE NUMVAL(item(place(2))) TO feature(s, 2)
        MOVE NUMVAL(item(place(3))) TO passed(s)
        MOVE item(place(4)) TO split(s)
        ADD 1 TO student-count
        IF in-training(s)
            ADD 1 TO train-count
        ELSE
            ADD 1 TO test-count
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
    UNSTRING csv-line DELIMITED BY "," INTO item(1) item(2) item(3) item(4).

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
    IF column-name(j) NOT = "split"
            AND (TEST-NUMVAL(item(place(j))) NOT = 0 OR item(place(j))(2:) IS NOT unsigned-text)
        DISPLAY "not a number: " TRIM(item(place(j))) UPON SYSERR
        PERFORM refuse-file
    END-IF.

refuse-file.
    CLOSE csv-file
    STOP RUN RETURNING 1.

*> No field holds the squares of both 1e9 and 1e-15, so distances are first divided by the widest.
measure-feature.
    MOVE 0 TO total widest
    PERFORM VARYING s FROM 1 BY 1 UNTIL s > student-count
        IF in-training(s)
            ADD feature(s, j) TO total
        END-IF
    END-PERFORM
    DIVIDE total BY train-count GIVING feature-mean(j)
    PERFORM VARYING s FROM 1 BY 1 UNTIL s > student-count
        IF in-training(s)
            COMPUTE widest = MAX(widest, ABS(feature(s, j) - feature-mean(j)))
        END-IF
    END-PERFORM
    MOVE 0 TO total
    PERFORM VARYING s FROM 1 BY 1 UNTIL s > student-count
        IF in-training(s)
            COMPUTE total = total + ((feature(s, j) - feature-mean(j)) / widest) ** 2
        END-IF
    END-PERFORM
    COMPUTE deviation(j) = widest * (total / (train-count - 1)) ** 0.5.

standardise.
    SET i TO 1
    PERFORM VARYING s FROM 1 BY 1 UNTIL s > student-count
        IF in-training(s)
            COMPUTE x(i, 1) ROUNDED = (feature(s, 1) - feature-mean(1)) / deviation(1)
            COMPUTE x(i, 2) ROUNDED = (feature(s, 2) - feature-mean(2)) / deviation(2)
            MOVE passed(s) TO y(i)
            SET i UP BY 1
        END-IF
    END-PERFORM.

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

score.
    COMPUTE z = weight(1) * x(i, 1) + weight(2) * x(i, 2) + intercept.

take-step.
    INITIALIZE gradient
    PERFORM VARYING i FROM 1 BY 1 UNTIL i > train-count
        PERFORM score
        PERFORM sigmoid
        COMPUTE residual = p - y(i)
        COMPUTE intercept-slope = intercept-slope + residual
        COMPUTE slope(1) = slope(1) + residual * x(i, 1)
        COMPUTE slope(2) = slope(2) + residual * x(i, 2)
    END-PERFORM
    COMPUTE intercept = intercept - rate * intercept-slope / train-count
    COMPUTE weight(1) = weight(1) - rate * slope(1) / train-count
    COMPUTE weight(2) = weight(2) - rate * slope(2) / train-count.

*> The larger of p and 1 - p is 1 / (1 + exp(-|z|)), so its logarithm is always safe.
log-loss.
    PERFORM VARYING i FROM 1 BY 1 UNTIL i > train-count
        PERFORM score
        PERFORM sigmoid
        COMPUTE loss = loss + MAX(z, 0) - y(i) * z - LOG(MAX(p, 1 - p))
    END-PERFORM.

*> A scaled test value can outgrow any of the fields above, but an expression has no such limit.
count-correct.
    PERFORM VARYING s FROM 1 BY 1 UNTIL s > student-count
        IF intercept + weight(1) * (feature(s, 1) - feature-mean(1)) / deviation(1)
                     + weight(2) * (feature(s, 2) - feature-mean(2)) / deviation(2) >= 0
            MOVE 1 TO predicted
        ELSE
            MOVE 0 TO predicted
        END-IF
        IF predicted = passed(s) AND NOT in-training(s)
            ADD 1 TO correct
        END-IF
    END-PERFORM.

print-metrics.
    MOVE train-count TO shown-count
    DISPLAY "train_count " TRIM(shown-count)
    MOVE test-count TO shown-count
    DISPLAY "test_count " TRIM(shown-count)
    COMPUTE shown ROUNDED = intercept
    DISPLAY "intercept " TRIM(shown)
    COMPUTE shown ROUNDED = weight(1)
    DISPLAY "weight_hours " TRIM(shown)
    COMPUTE shown ROUNDED = weight(2)
    DISPLAY "weight_sleep " TRIM(shown)
    COMPUTE shown ROUNDED = loss / train-count
    DISPLAY "log_loss " TRIM(shown)
    MOVE correct TO shown-count
    DISPLAY "correct " TRIM(shown-count)
    COMPUTE shown ROUNDED = correct / test-count
    DISPLAY "accuracy " TRIM(shown).
