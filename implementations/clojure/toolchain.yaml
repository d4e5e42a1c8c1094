suffixes: [.clj]
litter: ["/hs_err_pid[0-9]*.log", "/replay_pid[0-9]*.log", /.cpcache/]
# A script does its work as it is loaded. A namespace that only defines -main has it called; that of
# a namespace which it loads does not count.
build: |
  cat > conform-start <<'END'
  (let [[source & args] *command-line-args*
        own? #(some-> % meta :file (.endsWith (subs source 1)))]
    (binding [*command-line-args* args]
      (load-file source)
      (when-not (re-find #"\((apply\s+)?-main[\s)]" (slurp source))
        (when-let [main (first (filter own? (map #(get (ns-interns %) '-main) (all-ns))))]
          (apply main args)))))
  (flush)
  (shutdown-agents)
  END
run: clojure -cp /usr/share/java/clojure.jar:. conform-start ./{source} {data}
