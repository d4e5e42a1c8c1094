suffixes: [.kt]
litter: ["/hs_err_pid[0-9]*.log", "/replay_pid[0-9]*.log"]
build: >-
  kotlinc -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -include-runtime ./{source} -d program.jar
run: java -XX:-UsePerfData -XX:+UseSerialGC -jar program.jar {data}
