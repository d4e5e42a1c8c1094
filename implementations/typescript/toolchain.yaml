suffixes: [.ts, .mts, .cts]
includes: \b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']
# A type error does not stop a program, as it does not under Node's or Deno's own `run`. An ES
# module may await at its top and a CommonJS one may call `require`, so the program's text decides.
# On its own, a failing console.assert is only printed.
build: |
  mkdir -p built
  kind=module
  if grep -Eq '\brequire[(.]|\bmodule\.exports\b|\b__dirname\b' ./{source}; then kind=commonjs; fi
  if grep -Eq "from [\"']\.[./]*[^.]*[\"']" ./{source}; then kind=commonjs; fi
  echo "{\"type\": \"$kind\"}" > package.json
  tsc --noCheck --target es2022 --module node16 --rewriteRelativeImportExtensions \
    --rootDir . --outDir built ./{source}
  printf %s {source} | sed 's/ts$/js/' > main-file
  cat > conform-start.cjs <<'END'
  let failed = false;
  process.on("exit", () => { if (failed) process.exitCode ||= 1; });
  const report = console.assert;
  console.assert = (holds, ...message) => {
    report(holds, ...message);
    failed ||= !holds;
  };
  END
run: node --require "$PWD/conform-start.cjs" "built/$(cat main-file)" {data}
