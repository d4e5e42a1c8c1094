suffixes: [.js, .mjs, .cjs]
aside: ["*.test.*", "*.spec.*", "*.config.*", __tests__/]
main: ['\A#!|\brequire\.main\b', '\S']
includes: (?:\bfrom|\bimport|\brequire)\s*\(?\s*["'](\.[^"'\n]*)["']
manifest:
  name: package.json
  lists: '"dependencies"\s*:\s*\{\s*"'
  main: '"(?:main"\s*:\s*"|bin"\s*:\s*(?:\{\s*"[^"]*"\s*:\s*)?"|start"\s*:\s*"node )([^" ]+)'
  dependencies:
    apt: [npm]
    files: [/package-lock.json]
    run: npm install --omit=dev --no-audit --no-fund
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
