suffixes: [.py]
litter: [__pycache__/]
# On its own, an exception that ends a thread is only printed. The last line stores the byte code.
build: |
  mkdir conform-start
  cat > conform-start/sitecustomize.py <<'END'
  import atexit, os, sys, threading

  failures = []

  def note(death):
      threading.__excepthook__(death)
      if death.exc_type is not SystemExit:
          failures.append(death.exc_type)

  @atexit.register
  def fail():
      if failures:
          sys.stdout.flush()
          os._exit(1)

  threading.excepthook = note
  END
  PYTHONPATH=conform-start python3 -c pass
run: PYTHONPATH=conform-start${PYTHONPATH:+:$PYTHONPATH} python3 ./{source} {data}
