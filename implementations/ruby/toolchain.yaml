suffixes: [.rb]
includes: \b(?:require|require_relative|load)\s*\(?\s*["']([^"'\n]+)["']
run: ruby ./{source} {data}
