suffixes: [.zig]
build: |
  zig build-exe --cache-dir cache --global-cache-dir cache --name program ./{source}
  rm -r cache
run: ./program {data}
