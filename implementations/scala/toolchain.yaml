suffixes: [.scala]
litter: ["/hs_err_pid[0-9]*.log", "/replay_pid[0-9]*.log"]
# javap shows which class has the main method.
# The agent turns the status to 1 if another thread has died of an exception.
build: |
  mkdir -p classes
  scalac -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -d classes ./{source}
  top=$(dirname "$(realpath "$(command -v scalac)")")/..
  echo "-cp $(find "$top" -name 'scala*-library*.jar' | tr '\n' :)classes" > classpath
  find classes -name '*.class' -exec javap {} + | grep -E '^[a-z]| static void main\(' |
    grep -B 1 ' static void main(' | sed -En 's/.*class ([^ <]+).*/\1/p' > mains
  grep -E "(^|\.)$(basename ./{source} .scala)\$" mains > main-class || cp mains main-class
  test "$(wc -l < main-class)" = 1 || {
    echo "it needs one main method, or one in an object named as the file:" $(cat mains) >&2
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
  java -ea -javaagent:agent.jar -XX:-UsePerfData -XX:+UseSerialGC @classpath @main-class {data}
