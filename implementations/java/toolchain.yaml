suffixes: [.java]
aside: [module-info.java]
stale: ["*.class"]
comments: '//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"'
main: ['\bvoid\s+main\s*\(']
defines: '^(?:[a-z-]+ )*(?:class|@?interface|enum|record) (\w+)'
uses: '(\w+)'
litter: ["/hs_err_pid[0-9]*.log", "/replay_pid[0-9]*.log"]
# A public class must be in a file of its own name, which javac gives when it refuses another.
# javap then shows which of its classes has the main method; a neighbour's does not count.
# javac refuses a line that is not UTF-8, so the build's copy has it converted from Latin-1.
# The agent turns the status to 1 if another thread has died of an exception.
build: |
  find . -iname '*.java' -exec perl -i -pe 'utf8::decode($_); utf8::encode($_)' {} +
  mkdir -p conform-copy classes
  package=$(sed -En 's/^\s*package\s+([[:alnum:]_.]+)\s*;.*/\1/p' ./{source} | head -n 1 | tr . /)
  home=$(dirname ./{source})
  compile() { javac -d classes -sourcepath "${home%/$package}" "$@" {sources}; }
  name=$(compile ./{source} 2>&1 | grep -F ./{source}: | sed -n 's/.* declared in a file named //p' |
    head -n 1)
  cp ./{source} "conform-copy/$name"
  compile conform-copy/*
  name=$(ls conform-copy)
  find classes -name '*.class' -exec javap {} + |
    awk -v own="Compiled from \"$name\"" '/^Compiled from/ { kept = $0 == own } kept' |
    grep -E '^[a-z]| void main\(' | grep -B 1 ' void main(' |
    sed -En 's/^(.* )?(class|interface) ([^ <]+).*/\3/p' > mains
  grep -E "(^|\.)${name%.java}\$" mains > main-class || cp mains main-class
  test "$(wc -l < main-class)" = 1 || {
    echo "it needs one main method, or one in a class named as the file:" $(cat mains) >&2
    exit 1
  }
  mkdir -p agent
  cat > agent/ConformStart.java <<'END'
  public class ConformStart {
    public static void premain(String options) {
      Thread main = Thread.currentThread();
      Runtime runtime = Runtime.getRuntime();
      Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
        error.printStackTrace();
        if (thread != main) runtime.addShutdownHook(new Thread(() -> runtime.halt(1)));
      });
    }
  }
  END
  javac -J-XX:-UsePerfData agent/ConformStart.java
  echo 'Premain-Class: ConformStart' > agent/manifest
  jar -J-XX:-UsePerfData cfm agent.jar agent/manifest -C agent ConformStart.class
run: >-
  java -ea -javaagent:agent.jar -XX:-UsePerfData -XX:+UseSerialGC -cp classes:src/main/resources
  @main-class {data}
