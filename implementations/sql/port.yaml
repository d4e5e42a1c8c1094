# yaml-language-server: $schema=../../schemas/port.json
name: SQL
version: pg_config --version
min_version: "14"
host_check: |
  test -x "$(pg_config --bindir)/initdb" || { echo "PostgreSQL's server is not installed"; exit 1; }
  test "$(id -u)" != 0 || { echo "PostgreSQL will not run as root"; exit 1; }
build: >-
  "$(pg_config --bindir)/initdb" --no-sync --auth=trust --username=postgres --no-locale
  --wal-segsize=1 "$TMPDIR/db"
# Not pg_ctl, which detaches: the server has to stay in this process group to be stopped with it.
setup: |
  set -e
  PATH="$(pg_config --bindir):$PATH"
  postgres -D "$TMPDIR/db" -k "$TMPDIR" -c listen_addresses= -c unix_socket_permissions=0700 \
    -c fsync=off -c jit=off -c log_min_messages=panic &
  until pg_isready -q -h "$TMPDIR" -U postgres -d postgres; do kill -0 $!; sleep 0.05; done
run: psql -XqAt -F ' ' -h "$TMPDIR" -U postgres -d postgres -v path={data} -f main.sql
timeout: 600 # 10,000 rows can take a minute on a slow machine.
