suffixes: [.js, .mjs, .cjs]
# On its own, a failing console.assert is only printed.
build: |
  cat > conform-start.cjs <<'END'
  let failed = false;
  process.on("exit", () => { if (failed) process.exitCode ||= 1; });
  const report = console.assert;
  console.assert = (holds, ...message) => {
    report(holds, ...message);
    failed ||= !holds;
  };
  END
run: node --require "$PWD/conform-start.cjs" ./{source} {data}
