;;; Logistic regression by mini-batch descent with weight decay.

(use-modules (ice-9 format)
             (ice-9 match)
             (ice-9 textual-ports)
             (srfi srfi-1)
             (srfi srfi-43)
             (srfi srfi-71))

(define rate 0.01)
(define decay 0.0001)
(define epochs 1000)
(define batch-size 10)
(define report-every 200)
(define modulus 2147483647)
(define states '("michigan" "nebraska" "oklahoma"))
(define leanings '("conservative" "moderate" "liberal"))
(define inputs `("age" ,@states "income" ,@leanings))

(define (make-generator)
  "Return a thunk that draws from Knuth's subtractive generator, seeded as .NET's Random(0)."
  (define table (make-vector 56 0))     ;entry 0 is unused
  (define (subtract! i j)
    (vector-set! table i (modulo (- (vector-ref table i) (vector-ref table j)) modulus)))
  (vector-set! table 55 161803398)
  (do ((i 1 (+ i 1))
       (a 161803398 b)
       (b 1 (modulo (- a b) modulus)))
      ((> i 54))
    (vector-set! table (modulo (* 21 i) 55) b))
  (do ((pass 0 (+ pass 1))) ((= pass 4))
    (do ((i 1 (+ i 1))) ((> i 55))
      (subtract! i (+ 1 (modulo (+ i 30) 55)))))
  (let ((i 0) (j 21))
    (lambda ()
      (set! i (+ (modulo i 55) 1))
      (set! j (+ (modulo j 55) 1))
      (subtract! i j)
      (/ (exact->inexact (vector-ref table i)) modulus))))

(define (encode age state income politics)
  (define (one-hot word words)
    (map (lambda (name) (if (string=? name word) 1.0 0.0)) words))
  `(,(/ age 100.0) ,@(one-hot state states) ,(/ income 100000.0) ,@(one-hot politics leanings)))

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

(define (read-people path)
  "Return the training rows and the test rows, each row an example (X . Y)."
  (define example
    (match-lambda
      ((_ sex age state income politics)
       (cons (encode (number age) state (number income) politics)
             (if (string=? sex "F") 1 0)))))
  (let* ((rows (read-columns path '("split" "sex" "age" "state" "income" "politics")))
         (train test (partition (lambda (row) (string=? (first row) "train")) rows)))
    (values (map example train) (map example test))))

(define (sigmoid z)
  (/ (+ 1.0 (exp (- z)))))

;; A model is a list of the bias and then the weights.
(define (probability model x)
  (sigmoid (fold (lambda (w v sum) (+ sum (* w v))) (car model) (cdr model) x)))

(define (residual model example)
  (- (probability model (car example)) (cdr example)))

(define (shuffle! order draw)
  (let ((n (vector-length order)))
    (do ((i 0 (+ i 1))) ((= i n))
      (vector-swap! order i (+ i (inexact->exact (floor (* (draw) (- n i)))))))))

(define (batches order)
  (let ((n (vector-length order)))
    (map (lambda (start) (vector->list order start (min n (+ start batch-size))))
         (iota (ceiling-quotient n batch-size) 0 batch-size))))

(define (step batch model)
  "Return MODEL moved by every example of BATCH, each judged by MODEL as it was."
  (fold (lambda (example moved)
          (let ((change (* rate (residual model example))))
            (map (lambda (w v) (- w (* change v))) moved (cons 1.0 (car example)))))
        model
        batch))

(define (shrink model)
  (cons (car model) (map (lambda (w) (* w (- 1 decay))) (cdr model))))

(define (mean-squared-error model examples)
  (/ (reduce + 0 (map (lambda (example) (expt (residual model example) 2)) examples))
     (length examples)))

(define (fit train)
  "Return the trained model, and an association list of the loss by epoch."
  (let* ((draw (make-generator))
         (initial (lambda _ (- (* 0.02 (draw)) 0.01)))
         (weights (map-in-order initial inputs))
         (bias (initial))
         (order (list->vector train)))
    (let loop ((epoch 0) (model (cons bias weights)) (losses '()))
      (cond ((= epoch epochs)
             (values model (reverse losses)))
            (else
             (shuffle! order draw)
             (let ((next (shrink (fold step model (batches order)))))
               (loop (+ epoch 1)
                     next
                     (if (zero? (modulo epoch report-every))
                         (acons epoch (mean-squared-error next train) losses)
                         losses))))))))

(define (confusion model examples)
  "Return the counts of true negatives, false positives, false negatives and true positives."
  (let ((outcomes (map (match-lambda
                         ((x . y) (list y (if (>= (probability model x) 0.5) 1 0))))
                       examples)))
    (define (tally actual predicted)
      (count (lambda (outcome) (equal? outcome (list actual predicted))) outcomes))
    (values (tally 0 0) (tally 0 1) (tally 1 0) (tally 1 1))))

(define (ratio part whole)
  (if (zero? whole) 0 (/ part whole)))

(define (accuracy model examples)
  (let ((tn fp fn tp (confusion model examples)))
    (ratio (+ tn tp) (+ tn fp fn tp))))

(define (main path)
  (let* ((train test (read-people path))
         (model losses (fit train))
         (tn fp fn tp (confusion model test))
         (precision (ratio tp (+ tp fp)))
         (recall (ratio tp (+ tp fn))))
    (format #t "train_count ~d~%" (length train))
    (format #t "test_count ~d~%" (length test))
    (for-each (match-lambda
                ((epoch . loss) (format #t "loss_epoch_~d ~f~%" epoch loss)))
              losses)
    (for-each (lambda (name weight) (format #t "weight_~a ~f~%" name weight))
              inputs
              (cdr model))
    (format #t "bias ~f~%" (car model))
    (format #t "train_accuracy ~f~%" (accuracy model train))
    (format #t "test_accuracy ~f~%" (accuracy model test))
    (format #t "true_negative ~d~%" tn)
    (format #t "false_positive ~d~%" fp)
    (format #t "false_negative ~d~%" fn)
    (format #t "true_positive ~d~%" tp)
    (format #t "precision ~f~%" precision)
    (format #t "recall ~f~%" recall)
    (format #t "f1 ~f~%" (ratio (* 2 precision recall) (+ precision recall)))
    (format #t "probability ~f~%"
            (probability model (encode 33 "nebraska" 50000 "conservative")))))

(match (command-line)
  ((_ path) (main path))
  (_ (die "usage: main.scm FILE")))
