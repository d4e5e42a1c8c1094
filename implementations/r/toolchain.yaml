suffixes: [.R, .r]
includes: \b(?:source)\s*\(?\s*["']([^"'\n]+)["']
litter: [/.Rhistory]
run: OPENBLAS_NUM_THREADS=1 Rscript --vanilla ./{source} {data}
