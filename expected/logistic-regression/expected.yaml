# yaml-language-server: $schema=../../schemas/expected.json
# `conform expect` writes the metrics from reference.py, except those of a published case.
tolerance:
  relative: 1e-4
  absolute: 1e-6 # a port may print only six decimals

table:
  max_rows: 10000
  columns:
    hours: {type: number, min: -1e9, max: 1e9, decimals: 15}
    sleep: {type: number, min: -1e9, max: 1e9, decimals: 15}
    passed: {words: [0, 1]}
    split: {words: [train, test]}

cases:
  students:
    about: The published example. Its descent converges early, which hides many mistakes.
    data: students.csv
    published: true
    metrics:
      train_count: 150
      test_count: 50
      intercept: 0.753594
      weight_hours: 1.924812
      weight_sleep: 0.367271
      log_loss: 0.419364
      correct: 37
      accuracy: 0.740000
  collinear:
    about: The descent has not converged, so the rate, each step and every input digit count.
    data: collinear.csv
    metrics:
      train_count: 40
      test_count: 12
      intercept: 0.109265856522
      weight_hours: -2.24751362966
      weight_sleep: 2.92252874194
      log_loss: 0.614747375785
      correct: 6
      accuracy: 0.500000000000
  separable:
    about: Separable by a narrow gap, so a weight grows past -10 and never settles.
    data: separable.csv
    metrics:
      train_count: 24
      test_count: 10
      intercept: -0.587230642701
      weight_hours: -13.6855202447
      weight_sleep: 0.122875112340
      log_loss: 0.0687480318244
      correct: 5
      accuracy: 0.500000000000
  outliers:
    about: Scores in the thousands on both sides overflow exp, and a p of 1 breaks the logarithm.
    data: outliers.csv
    metrics:
      train_count: 40
      test_count: 6
      intercept: -0.439941460863
      weight_hours: 10.5203766970
      weight_sleep: -2.43872539622
      log_loss: 0.116279653311
      correct: 5
      accuracy: 0.833333333333
  reordered:
    about: Another column order, interleaved splits, and numbers with no decimal point.
    data: reordered.csv
    metrics:
      train_count: 30
      test_count: 13
      intercept: -0.426442418713
      weight_hours: 1.31225563516
      weight_sleep: 0.458057684595
      log_loss: 0.524958607606
      correct: 11
      accuracy: 0.846153846154
  crowd:
    about: More than 300 training rows overrun arrays sized for the example.
    data: crowd.csv
    metrics:
      train_count: 310
      test_count: 21
      intercept: 0.389876181251
      weight_hours: 1.70584770558
      weight_sleep: 0.718428836689
      log_loss: 0.448617589406
      correct: 16
      accuracy: 0.761904761905
  offset:
    about: A small spread around a million defeats single precision.
    data: offset.csv
    metrics:
      train_count: 20
      test_count: 7
      intercept: 0.00161596470838
      weight_hours: 1.36183954723
      weight_sleep: 1.14177022095
      log_loss: 0.482747689900
      correct: 7
      accuracy: 1.00000000000
  tiny:
    about: Values near 0.001 with 15 decimals expose inputs that are rounded or cut short.
    data: tiny.csv
    metrics:
      train_count: 15
      test_count: 6
      intercept: 0.180750384140
      weight_hours: -4.10171492191
      weight_sleep: 4.95405109731
      log_loss: 0.540125621637
      correct: 5
      accuracy: 0.833333333333
  tie:
    about: The gradient is exactly zero, so every p is 0.5 and the threshold decides.
    data: tie.csv
    metrics:
      train_count: 10
      test_count: 4
      intercept: 0.000000
      weight_hours: 0.000000
      weight_sleep: 0.000000
      log_loss: 0.693147180560
      correct: 3
      accuracy: 0.750000000000
  lacking:
    about: It has no `sleep` column, so the program must refuse it.
    data: lacking.csv
    fails: true
