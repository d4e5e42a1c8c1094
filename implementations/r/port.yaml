# yaml-language-server: $schema=../../schemas/port.json
name: R
version: Rscript --version
min_version: "4.2"
run: OPENBLAS_NUM_THREADS=1 Rscript --vanilla --default-packages=stats,utils main.R {data}
