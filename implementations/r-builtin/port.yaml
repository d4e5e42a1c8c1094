# yaml-language-server: $schema=../../schemas/port.json
name: R (glm)
toolchain: r
version: Rscript --version
min_version: "4.2"
run: OPENBLAS_NUM_THREADS=1 Rscript --vanilla --default-packages=stats,utils main.R {data}
# glm finds the minimum itself, so it agrees with the method only where the descent has arrived.
cases:
  - logistic-regression/students
  - logistic-regression/reordered
  - logistic-regression/crowd
  - logistic-regression/offset
  - logistic-regression/lacking
