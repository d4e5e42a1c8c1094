suffixes: [.java]
# A public class must be in a file of its own name, which javac gives when it refuses another.
# javap then shows which class has the main method.
build: |
  mkdir copy classes
  name=$(javac -d classes ./{source} 2>&1 | sed -n 's/.* declared in a file named //p' | head -n 1)
  if [ -n "$name" ]; then cp ./{source} "copy/$name"; else cp ./{source} copy; fi
  javac -d classes copy/*
  find classes -name '*.class' -exec javap {} + | grep -E '^[a-z]| void main\(' |
    grep -B 1 -m 1 ' void main(' | sed -En 's/.*(class|interface) ([^ <]+).*/\2/p' > main-class
  test -s main-class || { echo "no class has a main method" >&2; exit 1; }
run: java -XX:-UsePerfData -XX:+UseSerialGC -cp classes @main-class {data}
