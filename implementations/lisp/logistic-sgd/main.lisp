;;;; Logistic regression by mini-batch descent with weight decay.

(defconstant +rate+ 0.01d0)
(defconstant +decay+ 0.0001d0)
(defconstant +epochs+ 1000)
(defconstant +batch-size+ 10)
(defconstant +report-every+ 200)
(defconstant +modulus+ 2147483647)
(defparameter *states* '("michigan" "nebraska" "oklahoma"))
(defparameter *politics* '("conservative" "moderate" "liberal"))
(defparameter *inputs* `("age" ,@*states* "income" ,@*politics*))

(defstruct (model (:constructor model (weights bias)))
  (weights '() :type list)
  (bias 0d0 :type double-float))

(defun make-generator ()
  "Knuth's subtractive generator, seeded as .NET's Random(0). Its table is a circular list."
  (let ((ring (make-list 55 :initial-element 161803398)))
    (loop for i from 1 to 54
          for (a b) = '(161803398 1) then (list b (mod (- a b) +modulus+))
          do (setf (nth (1- (mod (* 21 i) 55)) ring) b))
    (setf (cdr (last ring)) ring)
    (flet ((advance (gap)
             (setf (first ring) (mod (- (first ring) (nth gap ring)) +modulus+))
             (pop ring)))
      (loop repeat (* 4 55) do (advance 31))
      (lambda () (/ (float (advance 21) 1d0) +modulus+)))))

(defun encode (age state income politics)
  (flet ((one-hot (value names)
           (loop for name in names collect (if (string= name value) 1d0 0d0))))
    `(,(/ age 100d0) ,@(one-hot state *states*)
      ,(/ income 100000d0) ,@(one-hot politics *politics*))))

(defun die (control &rest arguments)
  (format *error-output* "~?~%" control arguments)
  (sb-ext:exit :code 1))

(defun split-fields (line)
  (loop for start = 0 then (1+ end)
        for end = (position #\, line :start start)
        collect (subseq line start end)
        while end))

(defun read-rows (path)
  "Each row as an association list from column name to text."
  (handler-case
      (with-open-file (file (sb-ext:parse-native-namestring path))
        (loop with header = (split-fields (read-line file))
              for line = (read-line file nil)
              while line
              for fields = (split-fields line)
              unless (= (length fields) (length header))
                do (die "wrong number of cells: ~a" line)
              collect (pairlis header fields)))
    ((or file-error stream-error) (condition)
      (die "cannot read ~a: ~a" path condition))))

(defun field (name row)
  (cdr (or (assoc name row :test #'string=)
           (die "missing column ~a" name))))

(defun number-field (name row)
  (let ((*read-default-float-format* 'double-float)
        (*read-eval* nil)
        (text (field name row)))
    (multiple-value-bind (value end) (ignore-errors (read-from-string text))
      (if (and (realp value) (= end (length text)))
          (float value 1d0)
          (die "not a number: ~a" text)))))

(defun read-people (path)
  "The training rows and the test rows, each of the form (X Y)."
  (loop for row in (read-rows path)
        for x = (encode (number-field "age" row) (field "state" row)
                        (number-field "income" row) (field "politics" row))
        for y = (if (string= (field "sex" row) "F") 1 0)
        if (string= (field "split" row) "train")
          collect (list x y) into train
        else
          collect (list x y) into test
        finally (return (values train test))))

(defun sigmoid (z)
  ;; EXP signals an error on overflow, so it only ever sees a number at or below zero.
  (let ((small (exp (- (abs z)))))
    (/ (if (minusp z) small 1) (1+ small))))

(defun dot (left right)
  (loop for a of-type double-float in left
        for b of-type double-float in right
        sum (* a b) of-type double-float))

(defun probability (model x)
  (sigmoid (+ (dot (model-weights model) x) (model-bias model))))

(defun shuffle (order generator)
  "A fresh list. The swaps happen in a private vector."
  (loop with rows = (coerce order 'simple-vector)
        for i below (length rows)
        for j = (+ i (floor (* (funcall generator) (- (length rows) i))))
        do (rotatef (aref rows i) (aref rows j))
        collect (aref rows i)))

(defun batches (order)
  (loop while order
        collect (loop repeat +batch-size+ while order collect (pop order))))

;;; STEP is the name of the standard single-stepper.
(defun take-step (model batch)
  (let ((errors (loop for (x y) in batch collect (- (probability model x) y)))
        (columns (apply #'mapcar #'list (mapcar #'first batch))))
    (model (mapcar (lambda (w column) (- w (* +rate+ (dot errors column))))
                   (model-weights model)
                   columns)
           (- (model-bias model) (* +rate+ (reduce #'+ errors))))))

(defun shrink (model)
  (model (mapcar (lambda (w) (* w (- 1 +decay+))) (model-weights model))
         (model-bias model)))

(defun mean-squared-error (model examples)
  (/ (loop for (x y) in examples sum (expt (- (probability model x) y) 2))
     (length examples)))

(defun fit (train)
  "The trained model, and a list of (EPOCH LOSS)."
  (let ((generator (make-generator)))
    (flet ((small () (- (* 0.02d0 (funcall generator)) 0.01d0)))
      (loop with model = (model (loop repeat (length *inputs*) collect (small)) (small))
            for epoch below +epochs+
            for order = (shuffle train generator) then (shuffle order generator)
            do (setf model (shrink (reduce #'take-step (batches order) :initial-value model)))
            when (zerop (mod epoch +report-every+))
              collect (list epoch (mean-squared-error model train)) into losses
            finally (return (values model losses))))))

(defun confusion (model examples)
  "The numbers of true negatives, false positives, false negatives and true positives."
  (let ((outcomes (loop for (x y) in examples
                        collect (list y (if (>= (probability model x) 1/2) 1 0)))))
    (loop for outcome in '((0 0) (0 1) (1 0) (1 1))
          collect (count outcome outcomes :test #'equal))))

;;; RATIO is the name of the standard type of fractions.
(defun share (part whole)
  (if (zerop whole) 0d0 (/ (float part 1d0) whole)))

(defun accuracy (counts)
  (share (+ (first counts) (fourth counts)) (reduce #'+ counts)))

(defun main (arguments)
  (unless (= (length arguments) 1)
    (die "usage: main.lisp FILE"))
  (multiple-value-bind (train test) (read-people (first arguments))
    (multiple-value-bind (model losses) (fit train)
      (destructuring-bind (&whole counts tn fp fn tp) (confusion model test)
        (let ((precision (share tp (+ tp fp)))
              (recall (share tp (+ tp fn))))
          (format t "train_count ~d~%" (length train))
          (format t "test_count ~d~%" (length test))
          (format t "~:{loss_epoch_~d ~f~%~}" losses)
          (format t "~:{weight_~a ~f~%~}" (mapcar #'list *inputs* (model-weights model)))
          (format t "bias ~f~%" (model-bias model))
          (format t "train_accuracy ~f~%" (accuracy (confusion model train)))
          (format t "test_accuracy ~f~%" (accuracy counts))
          (format t "true_negative ~d~%" tn)
          (format t "false_positive ~d~%" fp)
          (format t "false_negative ~d~%" fn)
          (format t "true_positive ~d~%" tp)
          (format t "precision ~f~%" precision)
          (format t "recall ~f~%" recall)
          (format t "f1 ~f~%" (share (* 2 precision recall) (+ precision recall)))
          (format t "probability ~f~%"
                  (probability model (encode 33 "nebraska" 50000 "conservative"))))))))

(main (rest sb-ext:*posix-argv*))
