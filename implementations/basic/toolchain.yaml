suffixes: [.bas, .yab]
# Yabasic cuts its program's name at the first space, so it runs a copy.
build: |
  mkdir -p copy
  cp ./{source} copy/program.bas
run: yabasic copy/program.bas {data}
