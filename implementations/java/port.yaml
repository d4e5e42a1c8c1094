# yaml-language-server: $schema=../../schemas/port.json
name: Java
version: javac -J-XX:-UsePerfData --version
min_version: "17.0"
# Without -UsePerfData, every JVM leaves a folder in /tmp.
build: javac -J-XX:-UsePerfData -Xlint:all -Werror Main.java
# A case is over before the optimising compiler pays for itself, so only the quick one runs.
run: java -XX:-UsePerfData -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -cp . Main {data}
