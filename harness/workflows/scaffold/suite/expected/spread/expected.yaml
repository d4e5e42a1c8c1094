# yaml-language-server: $schema=../../schemas/expected.json
# To add a case, give it a `data:` line and run `conform expect`, which writes its metrics.
tolerance:
  relative: 1e-4
  # absolute: 1e-12 # only for values that should be 0; it hides any error below it

table:
  columns:
    value: {type: number}

cases:
  small:
    about: Few enough rows to check by hand.
    data: small.csv
    metrics:
      count: 5
      mean: 4.000000
      sd: 2.738613
  offset:
    about: A small spread around a billion defeats the one-pass formula.
    data: offset.csv
    metrics:
      count: 4
      mean: 1000000001.000000
      sd: 0.645497
