suffixes: [.apl]
litter: [/.apl.history]
# Without --noSV, every start waits for a server. Without --OFF, standard input would run as APL.
# An error is only printed, so it is looked for.
build: |
  cat > conform-start <<'END'
  apl --script --noSV --OFF -f "$@" > "$TMPDIR/printed"
  status=$?
  cat "$TMPDIR/printed"
  grep -Eq '^([A-Z]+ ERROR|WS FULL)\+*$' "$TMPDIR/printed" && exit 1
  exit $status
  END
run: sh conform-start ./{source} -- {data}
