(ns main
  "Logistic regression by full-batch gradient descent."
  (:require [clojure.math :as math]
            [clojure.string :as str])
  (:gen-class))

(def rate 0.5)
(def steps 1000)

(defn fail [& words]
  (binding [*out* *err*]
    (apply println words))
  (System/exit 1))

(defn number
  "parse-double alone would also take NaN, and 7f."
  [text]
  (if (re-matches #"-?\d*\.?\d+" text)
    (parse-double text)
    (fail "not a number:" text)))

(defn read-rows
  "Each row as a map from a column's name to its cell."
  [path names]
  (let [text (try (slurp path)
                  (catch java.io.IOException e (fail "cannot read" (ex-message e))))
        [header & rows] (map #(str/split % #"," -1) (str/split-lines text))]
    (when-let [missing (first (remove (set header) names))]
      (fail "missing column" missing))
    (for [row rows]
      (if (= (count row) (count header))
        (zipmap header row)
        (fail "wrong number of cells:" (str/join "," row))))))

(defn read-students
  "The students of each split."
  [path]
  (group-by :split
            (for [{:strs [hours sleep passed split]}
                  (read-rows path ["hours" "sleep" "passed" "split"])]
              {:hours (number hours) :sleep (number sleep) :passed (number passed) :split split})))

(defn z-score
  "A function that gives a student's z-score for one feature."
  [train feature]
  (let [values (map feature train)
        mean (/ (reduce + values) (count values))
        squares (reduce + (map #(math/pow (- % mean) 2) values))
        deviation (math/sqrt (/ squares (dec (count values))))]
    #(/ (- (feature %) mean) deviation)))

(defn standardise [students train]
  (let [hours (z-score train :hours)
        sleep (z-score train :sleep)]
    (mapv (fn [student] {:x [1.0 (hours student) (sleep student)] :y (:passed student)})
          students)))

(defn sigmoid ^double [^double z]
  ;; If exp overflows it gives infinity, and the quotient is rightly 0.
  (/ 1.0 (+ 1.0 (math/exp (- z)))))

(defn score [[w0 w1 w2] [x0 x1 x2]]
  (+ (* w0 x0) (* w1 x1) (* w2 x2)))

(defn add-scaled [[a0 a1 a2] factor [b0 b1 b2]]
  [(+ a0 (* factor b0)) (+ a1 (* factor b1)) (+ a2 (* factor b2))])

(defn step [weights train]
  (let [add-row (fn [sum {:keys [x y]}] (add-scaled sum (- (sigmoid (score weights x)) y) x))
        gradient (reduce add-row [0.0 0.0 0.0] train)]
    (add-scaled weights (- (/ rate (count train))) gradient)))

(defn log-loss [weights train]
  (let [losses (for [{:keys [x y]} train
                     :let [z (score weights x)]]
                 (+ (- (max z 0.0) (* y z)) (math/log1p (math/exp (- (abs z))))))]
    (/ (reduce + losses) (count train))))

(defn -main [& args]
  (when (not= (count args) 1)
    (fail "usage: main FILE"))
  (let [students (read-students (first args))
        train (standardise (students "train") (students "train"))
        test (standardise (students "test") (students "train"))
        weights (nth (iterate #(step % train) [0.0 0.0 0.0]) steps)
        right? (fn [{:keys [x y]}] (= (>= (sigmoid (score weights x)) 0.5) (== y 1)))
        correct (count (filter right? test))]
    (println "train_count" (count train))
    (println "test_count" (count test))
    (println "intercept" (weights 0))
    (println "weight_hours" (weights 1))
    (println "weight_sleep" (weights 2))
    (println "log_loss" (log-loss weights train))
    (println "correct" correct)
    (println "accuracy" (/ (double correct) (count test)))))
