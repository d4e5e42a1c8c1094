suffixes: [.sql]
build: >-
  "$(pg_config --bindir)/initdb" --no-sync --auth=trust --username=postgres --no-locale
  --encoding=UTF8 --wal-segsize=1 "$TMPDIR/db"
# Not pg_ctl, which detaches: the server has to stay in this process group to be stopped with it.
setup: |
  PATH="$(pg_config --bindir):$PATH"
  postgres -D "$TMPDIR/db" -k "$TMPDIR" -c listen_addresses= -c fsync=off -c jit=off \
    -c log_min_messages=panic &
  until pg_isready -q -h "$TMPDIR" -U postgres -d postgres; do kill -0 $!; sleep 0.05; done
# A script has no arguments: it finds the input's path in :'path', or copies from pstdin.
run: >-
  psql -XqAt -F ' ' -h "$TMPDIR" -U postgres -d postgres -v ON_ERROR_STOP=on -f ./{source}
  -v path={data}
