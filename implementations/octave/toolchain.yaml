suffixes: [.m]
litter: [/octave-workspace]
run: OPENBLAS_NUM_THREADS=1 octave-cli --quiet --norc --no-history ./{source} {data}
