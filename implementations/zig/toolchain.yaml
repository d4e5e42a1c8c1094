suffixes: [.zig]
includes: \b(?:import)\s*\(?\s*["']([^"'\n]+)["']
build: |
  zig build-exe --cache-dir conform-cache --global-cache-dir conform-cache --name program ./{source}
  rm -r conform-cache
run: ./program {data}
