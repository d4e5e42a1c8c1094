suffixes: [.lua]
includes: \brequire\s*\(?\s*["'](?:[\w-]+[./])*([\w-]+)["']
run: lua ./{source} {data}
