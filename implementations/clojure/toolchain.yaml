suffixes: [.clj]
# A script does its work as it is loaded. A namespace that only defines -main has it called.
build: |
  cat > conform-start <<'END'
  (let [[source & args] *command-line-args*]
    (binding [*command-line-args* args]
      (load-file source)
      (when-not (re-find #"\((apply\s+)?-main[\s)]" (slurp source))
        (when-let [main (some #(get (ns-interns %) '-main) (all-ns))]
          (apply main args)))))
  (flush)
  (shutdown-agents)
  END
run: clojure conform-start ./{source} {data}
