suffixes: [.jl]
includes: \b(?:include)\s*\(?\s*["']([^"'\n]+)["']
run: OPENBLAS_NUM_THREADS=1 julia --startup-file=no ./{source} {data}
