# yaml-language-server: $schema=../../schemas/port.json
name: Scala
toolchain: java
dependencies:
  # conda-forge's later builds lack the jars of the compiler and its library.
  conda: [scala3=3.4.2]
  conda_omit: [openjdk]
  conda_tidy: |
    rm bin/*
    ln -s ../libexec/scala3/bin/scala ../libexec/scala3/bin/scalac bin
version: |
  v=$(scalac -J-XX:-UsePerfData -version 2>&1) || { echo "$v" >&2; exit 1; }
  echo "${v%% --*}"
min_version: "3.3"
# `scala` starts the compiler's own runner, so the program gets just the libraries, and `java`.
# Without -UsePerfData, every JVM leaves a folder in /tmp. Neither the build nor a case lasts long
# enough for the optimising compiler to pay for itself, so only the quick one runs.
build: |
  scalac -J-XX:-UsePerfData -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 \
    -deprecation -feature -Wunused:all -Werror main.scala
  top=$(dirname "$(realpath "$(command -v scalac)")")/..
  echo "-cp \"$(find "$top" -name 'scala*-library*.jar' | tr '\n' :).\"" > classpath
run: java -XX:-UsePerfData -XX:+UseSerialGC -XX:TieredStopAtLevel=1 @classpath main {data}
