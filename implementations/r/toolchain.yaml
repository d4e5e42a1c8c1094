suffixes: [.R, .r]
litter: [/.Rhistory]
run: OPENBLAS_NUM_THREADS=1 Rscript --vanilla ./{source} {data}
