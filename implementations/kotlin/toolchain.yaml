suffixes: [.kt]
litter: ["/hs_err_pid[0-9]*.log", "/replay_pid[0-9]*.log"]
# The agent turns the status to 1 if another thread has died of an exception.
build: |
  kotlinc -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -include-runtime ./{source} -d program.jar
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
  java -ea -javaagent:agent.jar -XX:-UsePerfData -XX:+UseSerialGC -jar program.jar {data}
