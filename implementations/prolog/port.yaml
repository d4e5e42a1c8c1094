# yaml-language-server: $schema=../../schemas/port.json
name: Prolog
version: v=$(swipl --version) && echo "${v% for *}"
min_version: "9.0"
host_check: >-
  swipl -q -f none -g 'exists_source(library(uri))' -t halt
  || { echo "swi-prolog-core-packages is not installed"; exit 1; }
build: swipl -q -O -f none --on-warning=status -o main -c main.pl
run: swipl -x main -- {data}
timeout: 600 # 10,000 rows of logistic-sgd take about a minute of CPU
