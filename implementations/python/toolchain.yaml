suffixes: [.py]
aside: ["test_*.py", "*_test.py", conftest.py, setup.py, noxfile.py]
stale: ["*.pyc"]
main: ['^if\s+__name__\s*==', '\S']
includes: '^[ \t]*(?:from\s+(?:[\w.]*\.)?(\w*)\s+)?import\s+(?:[\w.]*\.)?(\w+(?:, *\w+)*)'
manifest:
  name: requirements.txt
  lists: '(?m)^\s*[^#\s]'
  dependencies:
    apt: [python3-pip]
    files: ["/*requirements*.txt", /requirements/, "/constraints*.txt"]
    run: pip install -r requirements.txt
litter: [__pycache__/]
# A file with a relative import is run as a module of its package.
# On its own, an exception that ends a thread is only printed. The last line stores the byte code.
build: |
  mkdir conform-start
  cat > conform-start/sitecustomize.py <<'END'
  import atexit, os, sys, threading

  sys.path += [os.path.abspath("."), os.path.abspath("src")]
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
  cat > conform-start/conform_module.py <<'END'
  import pathlib, runpy, sys

  path = pathlib.Path(sys.argv.pop(1)).absolute()
  top = path.parent.parent
  while (top / "__init__.py").exists():
      top = top.parent
  sys.path.insert(0, str(top))
  name = ".".join(path.relative_to(top).with_suffix("").parts)
  runpy.run_module(name, run_name="__main__", alter_sys=True)
  END
  if grep -q '^from \.' ./{source}; then echo -m conform_module; fi > conform-start/options
  PYTHONPATH=conform-start python3 -c pass
run: >-
  PYTHONPATH=conform-start${PYTHONPATH:+:$PYTHONPATH} python3 $(cat conform-start/options)
  ./{source} {data}
