# yaml-language-server: $schema=../../schemas/expected.json
# `conform expect` writes the metrics from reference.py.
tolerance:
  relative: 1e-4
  absolute: 1e-6 # ports print six decimals

table:
  max_rows: 10000
  columns:
    sex: {words: [M, F]}
    age: {type: number, min: 0, max: 1000, decimals: 15}
    state: {words: [michigan, nebraska, oklahoma]}
    income: {type: number, min: -1e9, max: 1e9, decimals: 15}
    politics: {words: [conservative, moderate, liberal]}
    split: {words: [train, test]}

cases:
  population:
    about: 200 training and 40 test rows, the size of the article's example.
    data: population.csv
    metrics:
      train_count: 200
      test_count: 40
      loss_epoch_0: 0.244420
      loss_epoch_200: 0.194609
      loss_epoch_400: 0.193732
      loss_epoch_600: 0.193699
      loss_epoch_800: 0.193794
      weight_age: 4.877006
      weight_michigan: -0.405126
      weight_nebraska: 0.469506
      weight_oklahoma: -0.181607
      weight_income: -3.892966
      weight_conservative: 0.197989
      weight_moderate: 0.204295
      weight_liberal: -0.523789
      bias: -0.126347
      train_accuracy: 0.680000
      test_accuracy: 0.850000
      true_negative: 24
      false_positive: 3
      false_negative: 3
      true_positive: 10
      precision: 0.769231
      recall: 0.769231
      f1: 0.769231
      probability: 0.550843
  short-batch:
    about: 23 training rows leave a last batch of three.
    data: short-batch.csv
    metrics:
      train_count: 23
      test_count: 9
      loss_epoch_0: 0.243478
      loss_epoch_200: 0.163063
      loss_epoch_400: 0.132617
      loss_epoch_600: 0.110913
      loss_epoch_800: 0.095244
      weight_age: 3.172147
      weight_michigan: -0.943460
      weight_nebraska: 1.495264
      weight_oklahoma: 0.571220
      weight_income: -6.682474
      weight_conservative: 1.461162
      weight_moderate: 0.316983
      weight_liberal: -0.659400
      bias: 1.175356
      train_accuracy: 0.913043
      test_accuracy: 0.666667
      true_negative: 2
      false_positive: 2
      false_negative: 1
      true_positive: 4
      precision: 0.666667
      recall: 0.800000
      f1: 0.727273
      probability: 0.862635
  reordered:
    about: Another column order, and interleaved splits.
    data: reordered.csv
    metrics:
      train_count: 20
      test_count: 11
      loss_epoch_0: 0.249526
      loss_epoch_200: 0.228743
      loss_epoch_400: 0.219482
      loss_epoch_600: 0.213190
      loss_epoch_800: 0.208654
      weight_age: 2.643462
      weight_michigan: -0.508394
      weight_nebraska: 0.043798
      weight_oklahoma: 0.447263
      weight_income: -2.548432
      weight_conservative: -0.340527
      weight_moderate: 0.272203
      weight_liberal: 0.046713
      bias: -0.025235
      train_accuracy: 0.700000
      test_accuracy: 0.818182
      true_negative: 6
      false_positive: 1
      false_negative: 1
      true_positive: 3
      precision: 0.750000
      recall: 0.750000
      f1: 0.750000
      probability: 0.326548
  one-sided:
    about: Class 1 is never predicted, so precision and F1 would divide by zero.
    data: one-sided.csv
    metrics:
      train_count: 17
      test_count: 6
      loss_epoch_0: 0.210957
      loss_epoch_200: 0.000235
      loss_epoch_400: 0.000063
      loss_epoch_600: 0.000030
      loss_epoch_800: 0.000018
      weight_age: -0.945421
      weight_michigan: -1.252428
      weight_nebraska: -0.675262
      weight_oklahoma: -0.710824
      weight_income: -1.326103
      weight_conservative: -0.931073
      weight_moderate: -0.863155
      weight_liberal: -0.848564
      bias: -2.865889
      train_accuracy: 1.000000
      test_accuracy: 0.833333
      true_negative: 5
      false_positive: 0
      false_negative: 1
      true_positive: 0
      precision: 0.000000
      recall: 0.000000
      f1: 0.000000
      probability: 0.004290
  outliers:
    about: Far incomes on both sides give scores in the thousands, which overflow exp.
    data: outliers.csv
    metrics:
      train_count: 14
      test_count: 7
      loss_epoch_0: 0.237095
      loss_epoch_200: 0.140044
      loss_epoch_400: 0.114215
      loss_epoch_600: 0.097606
      loss_epoch_800: 0.085541
      weight_age: 3.885605
      weight_michigan: -0.117626
      weight_nebraska: 1.808931
      weight_oklahoma: -2.258859
      weight_income: -2.758774
      weight_conservative: 1.273505
      weight_moderate: -1.540750
      weight_liberal: -0.304587
      bias: -0.604930
      train_accuracy: 0.928571
      test_accuracy: 0.428571
      true_negative: 2
      false_positive: 1
      false_negative: 3
      true_positive: 1
      precision: 0.500000
      recall: 0.250000
      f1: 0.333333
      probability: 0.915318
  separable:
    about: The loss is so sensitive to the weights that one decay shows in it.
    data: separable.csv
    metrics:
      train_count: 12
      test_count: 5
      loss_epoch_0: 0.238869
      loss_epoch_200: 0.012755
      loss_epoch_400: 0.004737
      loss_epoch_600: 0.002535
      loss_epoch_800: 0.001617
      weight_age: -0.090735
      weight_michigan: -2.334779
      weight_nebraska: 3.704060
      weight_oklahoma: -2.088244
      weight_income: -0.455323
      weight_conservative: 0.186007
      weight_moderate: 0.943981
      weight_liberal: -1.853230
      bias: -0.779424
      train_accuracy: 1.000000
      test_accuracy: 1.000000
      true_negative: 4
      false_positive: 0
      false_negative: 0
      true_positive: 1
      precision: 1.000000
      recall: 1.000000
      f1: 1.000000
      probability: 0.945476
  lacking:
    about: It has no `income` column, so the program must refuse it.
    data: lacking.csv
    fails: true
