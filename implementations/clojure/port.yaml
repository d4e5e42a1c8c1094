# yaml-language-server: $schema=../../schemas/port.json
name: Clojure
toolchain: java
dependencies:
  apt: ["clojure=1.12.*"]
version: clojure -e '(println "Clojure" (clojure-version))'
min_version: "1.11"
# `clojure` takes no options for the JVM and would compile the program afresh for every case, so the
# build compiles it and asks where Clojure's jars are.
build: |
  mkdir classes
  clojure -e '(print (System/getProperty "java.class.path"))' > jars
  java -XX:-UsePerfData -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -cp "$(cat jars):.:classes" \
    clojure.main -e "(set! *warn-on-reflection* true) (compile 'main) nil"
# Without -UsePerfData, every JVM leaves a folder in /tmp. A case is over before the optimising
# compiler pays for itself, so only the quick one runs.
run: >-
  java -XX:-UsePerfData -XX:+UseSerialGC -XX:TieredStopAtLevel=1
  -cp "$(cat jars):classes" main {data}
