;;; Logistic regression by full-batch gradient descent.

(use-modules (ice-9 format)
             (ice-9 match)
             (ice-9 textual-ports)
             (srfi srfi-1)
             (srfi srfi-71))

(define rate 0.5)
(define steps 1000)

(define (die message . arguments)
  (format (current-error-port) "~?~%" message arguments)
  (exit #f))

(define (read-columns path names)
  "Return the rows of the CSV file at PATH, each as a list of its cells under NAMES."
  (let* ((text (catch 'system-error
                 (lambda () (call-with-input-file path get-string-all))
                 (lambda failure
                   (die "cannot read ~a: ~a" path (strerror (system-error-errno failure))))))
         (header rows (car+cdr (map (lambda (line) (string-split line #\,))
                                    (string-split (string-trim-right text) #\newline))))
         (columns (map (lambda (name)
                         (or (list-index (lambda (cell) (string=? cell name)) header)
                             (die "missing column ~a" name)))
                       names)))
    (map (lambda (row)
           (unless (= (length row) (length header))
             (die "wrong number of cells: ~a" (string-join row ",")))
           (map (lambda (i) (list-ref row i)) columns))
         rows)))

(define (number text)
  (let ((value (string->number text)))
    (if (rational? value)
        (exact->inexact value)
        (die "not a number: ~a" text))))

(define (read-students path)
  "Return the training rows and the test rows, each row a list (HOURS SLEEP PASSED)."
  (let ((train test (partition (lambda (row) (string=? (first row) "train"))
                               (read-columns path '("split" "hours" "sleep" "passed")))))
    (define (student row)
      (map number (cdr row)))
    (values (map student train) (map student test))))

(define (mean numbers)
  (/ (reduce + 0 numbers) (length numbers)))

(define (z-scorer sample)
  "Return a procedure that measures a number in standard deviations from the mean of SAMPLE."
  (let* ((centre (mean sample))
         (squares (map (lambda (v) (expt (- v centre) 2)) sample))
         (deviation (sqrt (/ (reduce + 0 squares) (- (length sample) 1)))))
    (lambda (v) (/ (- v centre) deviation))))

(define (standardise students train)
  "Return an example (X . Y) for each of STUDENTS, on the scale of TRAIN."
  (let ((scale-hours (z-scorer (map first train)))
        (scale-sleep (z-scorer (map second train))))
    (map (match-lambda
           ((hours sleep passed)
            (cons (list 1.0 (scale-hours hours) (scale-sleep sleep)) passed)))
         students)))

(define (sigmoid z)
  (/ (+ 1.0 (exp (- z)))))

(define (score weights x)
  (fold (lambda (w v sum) (+ sum (* w v))) 0.0 weights x))

(define (step weights train)
  (define (add-example example gradient)
    (match-let* (((x . y) example)
                 (residual (- (sigmoid (score weights x)) y)))
      (map (lambda (g v) (+ g (* residual v))) gradient x)))
  (map (lambda (w g) (- w (/ (* rate g) (length train))))
       weights
       (fold add-example '(0.0 0.0 0.0) train)))

(define (log-loss weights train)
  (mean (map (match-lambda
               ((x . y)
                (let ((z (score weights x)))
                  (+ (max z 0) (- (* y z)) (log (+ 1 (exp (- (abs z)))))))))
             train)))

(define (main path)
  (let* ((train-students test-students (read-students path))
         (train (standardise train-students train-students))
         (test (standardise test-students train-students))
         (weights (do ((i 0 (+ i 1))
                       (weights '(0.0 0.0 0.0) (step weights train)))
                      ((= i steps) weights)))
         (correct (count (match-lambda
                           ((x . y) (= y (if (>= (sigmoid (score weights x)) 0.5) 1 0))))
                         test)))
    (format #t "train_count ~d~%" (length train))
    (format #t "test_count ~d~%" (length test))
    (for-each (lambda (name weight) (format #t "~a ~f~%" name weight))
              '(intercept weight_hours weight_sleep)
              weights)
    (format #t "log_loss ~f~%" (log-loss weights train))
    (format #t "correct ~d~%" correct)
    (format #t "accuracy ~f~%" (/ correct (length test)))))

(match (command-line)
  ((_ path) (main path))
  (_ (die "usage: main.scm FILE")))
