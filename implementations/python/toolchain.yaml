suffixes: [.py]
run: python3 ./{source} {data}
