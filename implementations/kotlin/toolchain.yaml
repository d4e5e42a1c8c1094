suffixes: [.kt]
build: >-
  kotlinc -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -include-runtime ./{source} -d program.jar
run: java -XX:-UsePerfData -XX:+UseSerialGC -jar program.jar {data}
