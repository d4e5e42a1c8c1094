suffixes: [.dart]
includes: \b(?:import|part)\s*\(?\s*["']([^"'\n]+)["']
litter: [/.dart_tool/]
build: dart --suppress-analytics compile exe --enable-asserts --verbosity error ./{source} -o program
run: ./program {data}
