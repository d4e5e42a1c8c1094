# yaml-language-server: $schema=../../schemas/port.json
name: Kotlin
toolchain: java
dependencies:
  conda: [kotlin=2.3.20]
  conda_omit: [openjdk]
  # Only Kotlin/JS, scripts with dependencies and editors use what is removed.
  conda_tidy: |
    rm bin/* libexec/kotlin/lib/*.klib libexec/kotlin/lib/*-sources.jar
    rm libexec/kotlin/lib/kotlin-main-kts.jar
    ln -s ../libexec/kotlin/bin/kotlin ../libexec/kotlin/bin/kotlinc bin
version: |
  v=$(kotlinc -J-XX:-UsePerfData -version 2>&1) || { echo "$v" >&2; exit 1; }
  echo "${v#info: }"
min_version: "1.9"
# Without -UsePerfData, every JVM leaves a folder in /tmp. Neither the build nor a case lasts long
# enough for the optimising compiler to pay for itself, so only the quick one runs.
build: >-
  kotlinc -J-XX:-UsePerfData -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1
  -Werror -include-runtime -no-reflect main.kt -d main.jar
run: java -XX:-UsePerfData -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -jar main.jar {data}
