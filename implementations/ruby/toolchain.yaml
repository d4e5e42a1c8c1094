suffixes: [.rb]
run: ruby ./{source} {data}
