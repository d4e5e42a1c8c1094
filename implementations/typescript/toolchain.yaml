suffixes: [.ts, .mts, .cts]
# A type error does not stop a program, as it does not under Node's or Deno's own `run`. An ES
# module may await at its top and a CommonJS one may call `require`, so the program's text decides.
build: |
  mkdir built
  kind=module
  if grep -Eq '\brequire[(.]|\bmodule\.exports\b|\b__dirname\b' ./{source}; then kind=commonjs; fi
  if grep -Eq "from [\"']\.[./]*[^.]*[\"']" ./{source}; then kind=commonjs; fi
  echo "{\"type\": \"$kind\"}" > package.json
  tsc --noCheck --target es2022 --module node16 --rewriteRelativeImportExtensions \
    --rootDir . --outDir built ./{source}
  printf %s {source} | sed 's/ts$/js/' > main-file
run: node "built/$(cat main-file)" {data}
