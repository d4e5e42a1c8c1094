(ns main
  "Logistic regression by mini-batch descent with weight decay."
  (:require [clojure.math :as math]
            [clojure.string :as str])
  (:gen-class))

(def rate 0.01)
(def decay 0.0001)
(def epochs 1000)
(def batch-size 10)
(def report-every 200)
(def modulus 2147483647)
(def inputs ["age" "michigan" "nebraska" "oklahoma" "income" "conservative" "moderate" "liberal"])

(defn subtract [table i j]
  (assoc table i (mod (- (table i) (table j)) modulus)))

(defn generator
  "Knuth's subtractive generator, seeded as .NET's Random(0). Entry 0 is unused."
  []
  (let [seeds (map second (iterate (fn [[a b]] [b (mod (- a b) modulus)]) [161803398 1]))
        seeded (reduce (fn [table [i b]] (assoc table (mod (* 21 i) 55) b))
                       (vec (repeat 56 161803398))
                       (map vector (range 1 55) seeds))
        mixed (reduce (fn [table i] (subtract table i (inc (mod (+ i 30) 55))))
                      seeded
                      (for [_ (range 4), i (range 1 56)] i))]
    (atom [mixed 0 21])))

(defn advance [[table i j]]
  (let [i (inc (rem i 55))
        j (inc (rem j 55))]
    [(subtract table i j) i j]))

(defn draw! [generator]
  (let [[table i] (swap! generator advance)]
    (/ (double (table i)) modulus)))

(defn fail [& words]
  (binding [*out* *err*]
    (apply println words))
  (System/exit 1))

(defn encode [age state income politics]
  (let [values {"age" (/ age 100.0), state 1.0, "income" (/ income 100000.0), politics 1.0}]
    (double-array (map #(get values % 0.0) inputs))))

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

(defn read-people
  "The examples of each split."
  [path]
  (group-by :split
            (for [{:strs [sex age state income politics split]}
                  (read-rows path ["sex" "age" "state" "income" "politics" "split"])]
              {:x (encode (number age) state (number income) politics)
               :y (if (= sex "F") 1 0)
               :split split})))

(defn sigmoid ^double [^double z]
  ;; If exp overflows it gives infinity, and the quotient is rightly 0.
  (/ 1.0 (+ 1.0 (math/exp (- z)))))

(defn probability [{:keys [^doubles weights bias]} ^doubles x]
  (sigmoid (+ (areduce x j sum 0.0 (+ sum (* (aget weights j) (aget x j)))) bias)))

(defn shuffled [order generator]
  (let [n (count order)
        swap (fn [rows i]
               (let [j (+ i (long (* (draw! generator) (- n i))))]
                 (assoc! rows i (rows j) j (rows i))))]
    (persistent! (reduce swap (transient order) (range n)))))

(defn add-scaled [{:keys [^doubles weights bias]} ^double factor ^doubles x b]
  {:weights (amap weights j _ (+ (aget weights j) (* factor (aget x j))))
   :bias (+ bias (* factor b))})

(defn step [model batch]
  (let [add-row (fn [sum {:keys [x y]}] (add-scaled sum (- (probability model x) y) x 1.0))
        gradient (reduce add-row {:weights (double-array (count inputs)) :bias 0.0} batch)]
    (add-scaled model (- rate) (:weights gradient) (:bias gradient))))

(defn decayed [^doubles weights]
  (amap weights j _ (* (aget weights j) (- 1.0 decay))))

(defn mean-squared-error [model examples]
  (let [squares (for [{:keys [x y]} examples] (math/pow (- (probability model x) y) 2))]
    (/ (reduce + squares) (count examples))))

(defn fit
  "The trained model, and the loss by epoch."
  [train]
  (let [generator (generator)
        start! #(- (* 0.02 (draw! generator)) 0.01)
        weights (double-array (repeatedly (count inputs) start!))]
    (loop [epoch 0, model {:weights weights :bias (start!)}, order train, losses (sorted-map)]
      (if (= epoch epochs)
        [model losses]
        (let [order (shuffled order generator)
              model (-> (reduce step model (eduction (partition-all batch-size) order))
                        (update :weights decayed))
              losses (cond-> losses
                       (zero? (rem epoch report-every))
                       (assoc epoch (mean-squared-error model train)))]
          (recur (inc epoch) model order losses))))))

(defn confusion
  "True negatives, false positives, false negatives and true positives."
  [model examples]
  (let [counts (frequencies (for [{:keys [x y]} examples]
                              [y (if (>= (probability model x) 0.5) 1 0)]))]
    (for [actual [0 1], predicted [0 1]]
      (get counts [actual predicted] 0))))

(defn ratio [part whole]
  (if (zero? whole) 0.0 (/ (double part) whole)))

(defn accuracy [[tn fp fn tp]]
  (ratio (+ tn tp) (+ tn fp fn tp)))

(defn -main [& args]
  (when (not= (count args) 1)
    (fail "usage: main FILE"))
  (let [{:strs [train test]} (read-people (first args))
        [model losses] (fit train)
        [tn fp fn tp :as counts] (confusion model test)
        precision (ratio tp (+ tp fp))
        recall (ratio tp (+ tp fn))]
    (println "train_count" (count train))
    (println "test_count" (count test))
    (doseq [[epoch loss] losses]
      (println (str "loss_epoch_" epoch) loss))
    (doseq [[input weight] (map vector inputs (:weights model))]
      (println (str "weight_" input) weight))
    (println "bias" (:bias model))
    (println "train_accuracy" (accuracy (confusion model train)))
    (println "test_accuracy" (accuracy counts))
    (println "true_negative" tn)
    (println "false_positive" fp)
    (println "false_negative" fn)
    (println "true_positive" tp)
    (println "precision" precision)
    (println "recall" recall)
    (println "f1" (ratio (* 2 precision recall) (+ precision recall)))
    (println "probability" (probability model (encode 33 "nebraska" 50000 "conservative")))))
