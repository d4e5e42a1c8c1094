suffixes: [.awk]
run: awk -f ./{source} {data}
