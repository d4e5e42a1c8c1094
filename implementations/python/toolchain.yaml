suffixes: [.py]
litter: [__pycache__/]
run: python3 ./{source} {data}
