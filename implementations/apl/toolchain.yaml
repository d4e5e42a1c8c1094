suffixes: [.apl]
litter: [/.apl.history]
# Without --noSV, every start waits for a server. Without --OFF, standard input would run as APL.
# An error is only printed, so it is looked for. The empty line at the end is the interpreter's.
build: |
  cat > conform-start <<'END'
  apl --script --noSV --OFF -f "$@" > "$TMPDIR/printed"
  status=$?
  sed '${/^$/d}' "$TMPDIR/printed"
  errors='[A-Z]+ ERROR|WS FULL|SYSTEM LIMIT.*|BAD COMMAND|No string end found'
  grep -Eq "^($errors)\\+*\$" "$TMPDIR/printed" && exit 1
  exit $status
  END
run: sh conform-start ./{source} -- {data}
