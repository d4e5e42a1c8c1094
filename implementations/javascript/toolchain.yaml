suffixes: [.js, .mjs, .cjs]
run: node ./{source} {data}
