suffixes: [.java]
litter: ["/hs_err_pid[0-9]*.log", "/replay_pid[0-9]*.log"]
# A public class must be in a file of its own name, which javac gives when it refuses another.
# javap then shows which of its classes has the main method; a neighbour's does not count.
build: |
  mkdir copy classes
  name=$(javac -d classes ./{source} 2>&1 | sed -n 's/.* declared in a file named //p' | head -n 1)
  if [ -n "$name" ]; then cp ./{source} "copy/$name"; else cp ./{source} copy; fi
  javac -d classes copy/*
  name=$(ls copy)
  find classes -name '*.class' -exec javap {} + |
    awk -v own="Compiled from \"$name\"" '/^Compiled from/ { kept = $0 == own } kept' |
    grep -E '^[a-z]| void main\(' | grep -B 1 ' void main(' |
    sed -En 's/^(.* )?(class|interface) ([^ <]+).*/\3/p' > mains
  grep -E "(^|\.)${name%.java}\$" mains > main-class || cp mains main-class
  test "$(wc -l < main-class)" = 1 || {
    echo "it needs one main method, or one in a class named as the file:" $(cat mains) >&2
    exit 1
  }
run: java -XX:-UsePerfData -XX:+UseSerialGC -cp classes @main-class {data}
