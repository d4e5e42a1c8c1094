suffixes: [.clj]
litter: ["/hs_err_pid[0-9]*.log", "/replay_pid[0-9]*.log", /.cpcache/]
# A script does its work as it is loaded. Its own -main, and not that of a namespace which it loads,
# is then called unless the script has done so. The status turns to 1 if a thread has died of an
# exception.
build: |
  cat > conform-start <<'END'
  (Thread/setDefaultUncaughtExceptionHandler
    (fn [_ error]
      (.printStackTrace error)
      (.addShutdownHook (Runtime/getRuntime) (Thread. #(.halt (Runtime/getRuntime) 1)))))
  (let [[source & args] *command-line-args*
        own? #(some-> % meta :file (.endsWith (subs source 1)))
        inert? #(and (seq? %) ('#{comment declare defn defn- ns} (first %)))
        names-main? (fn [main]
                      (binding [*ns* (:ns (meta main))]
                        (->> (read-string (str "[" (slurp source) "\n]"))
                             (tree-seq #(and (coll? %) (not (inert? %))) seq)
                             (some #(and (symbol? %) (= (name %) "-main"))))))]
    (binding [*command-line-args* args]
      (load-file source)
      (when-let [main (first (filter own? (map #(get (ns-interns %) '-main) (all-ns))))]
        (when-not (names-main? main)
          (apply main args)))))
  (flush)
  (shutdown-agents)
  END
run: clojure -cp /usr/share/java/clojure.jar:. conform-start ./{source} {data}
