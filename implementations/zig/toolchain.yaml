suffixes: [.zig]
build: |
  zig build-exe --cache-dir conform-cache --global-cache-dir conform-cache --name program ./{source}
  rm -r conform-cache
run: ./program {data}
