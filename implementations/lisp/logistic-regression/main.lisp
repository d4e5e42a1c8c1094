;;;; Logistic regression by full-batch gradient descent.

(defconstant +rate+ 0.5d0)
(defconstant +steps+ 1000)

(defstruct student
  (hours 0d0 :type double-float)
  (sleep 0d0 :type double-float)
  (passed 0 :type bit))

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

(defun read-students (path)
  "The training rows and the test rows."
  (loop for row in (read-rows path)
        for student = (make-student :hours (number-field "hours" row)
                                    :sleep (number-field "sleep" row)
                                    :passed (round (number-field "passed" row)))
        if (string= (field "split" row) "train")
          collect student into train
        else
          collect student into test
        finally (return (values train test))))

(defun z-score (feature train)
  "A function from a student to their FEATURE, in standard deviations from its mean in TRAIN."
  (let* ((sample (mapcar feature train))
         (mean (/ (reduce #'+ sample) (length sample)))
         (squares (loop for value in sample sum (expt (- value mean) 2)))
         (deviation (sqrt (/ squares (1- (length sample))))))
    (lambda (student)
      (/ (- (funcall feature student) mean) deviation))))

(defun standardise (students train)
  "A list of examples, each of the form (X Y)."
  (loop with hours = (z-score #'student-hours train)
        with sleep = (z-score #'student-sleep train)
        for student in students
        collect (list (list 1d0 (funcall hours student) (funcall sleep student))
                      (student-passed student))))

(defun sigmoid (z)
  ;; EXP signals an error on overflow, so it only ever sees a number at or below zero.
  (let ((small (exp (- (abs z)))))
    (/ (if (minusp z) small 1) (1+ small))))

(defun score (weights x)
  (loop for w in weights for v in x sum (* w v)))

;;; STEP is the name of the standard single-stepper.
(defun take-step (weights train)
  (flet ((add (gradient example)
           (destructuring-bind (x y) example
             (let ((miss (- (sigmoid (score weights x)) y)))
               (mapcar (lambda (g v) (+ g (* miss v))) gradient x)))))
    (mapcar (lambda (w g) (- w (/ (* +rate+ g) (length train))))
            weights
            (reduce #'add train :initial-value '(0d0 0d0 0d0)))))

(defun log-loss (weights train)
  (/ (loop for (x y) in train
           for z = (score weights x)
           sum (+ (- (max z 0) (* y z)) (log (1+ (exp (- (abs z)))))))
     (length train)))

(defun fit (train)
  (let ((weights '(0d0 0d0 0d0)))
    (loop repeat +steps+ do (setf weights (take-step weights train)))
    weights))

(defun main (arguments)
  (unless (= (length arguments) 1)
    (die "usage: main.lisp FILE"))
  (multiple-value-bind (train-students test-students) (read-students (first arguments))
    (let* ((train (standardise train-students train-students))
           (test (standardise test-students train-students))
           (weights (fit train))
           (correct (loop for (x y) in test
                          count (= y (if (>= (sigmoid (score weights x)) 1/2) 1 0)))))
      (format t "train_count ~d~%" (length train))
      (format t "test_count ~d~%" (length test))
      (format t "~{intercept ~f~%weight_hours ~f~%weight_sleep ~f~%~}" weights)
      (format t "log_loss ~f~%" (log-loss weights train))
      (format t "correct ~d~%" correct)
      (format t "accuracy ~f~%" (/ (float correct 1d0) (length test))))))

(main (rest sb-ext:*posix-argv*))
