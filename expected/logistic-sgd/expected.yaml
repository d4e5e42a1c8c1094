# yaml-language-server: $schema=../../schemas/expected.json
# `conform expect` writes the metrics from reference.py.
tolerance:
  relative: 1e-4
  absolute: 1e-6 # a port may print only six decimals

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
      loss_epoch_0: 0.244420417017
      loss_epoch_200: 0.194609060408
      loss_epoch_400: 0.193732227531
      loss_epoch_600: 0.193699057870
      loss_epoch_800: 0.193794453677
      weight_age: 4.87700564766
      weight_michigan: -0.405125705623
      weight_nebraska: 0.469505626457
      weight_oklahoma: -0.181606717254
      weight_income: -3.89296641567
      weight_conservative: 0.197988756676
      weight_moderate: 0.204294744763
      weight_liberal: -0.523788700782
      bias: -0.126346544205
      train_accuracy: 0.680000000000
      test_accuracy: 0.850000000000
      true_negative: 24
      false_positive: 3
      false_negative: 3
      true_positive: 10
      precision: 0.769230769231
      recall: 0.769230769231
      f1: 0.769230769231
      probability: 0.550842791007
  short-batch:
    about: 23 training rows leave a last batch of three.
    data: short-batch.csv
    metrics:
      train_count: 23
      test_count: 9
      loss_epoch_0: 0.243478145514
      loss_epoch_200: 0.163062921753
      loss_epoch_400: 0.132616664312
      loss_epoch_600: 0.110912543133
      loss_epoch_800: 0.0952439342889
      weight_age: 3.17214707490
      weight_michigan: -0.943460484313
      weight_nebraska: 1.49526350115
      weight_oklahoma: 0.571219945240
      weight_income: -6.68247386970
      weight_conservative: 1.46116197116
      weight_moderate: 0.316982732949
      weight_liberal: -0.659400144956
      bias: 1.17535630713
      train_accuracy: 0.913043478261
      test_accuracy: 0.666666666667
      true_negative: 2
      false_positive: 2
      false_negative: 1
      true_positive: 4
      precision: 0.666666666667
      recall: 0.800000000000
      f1: 0.727272727273
      probability: 0.862635395483
  reordered:
    about: Another column order, and interleaved splits.
    data: reordered.csv
    metrics:
      train_count: 20
      test_count: 11
      loss_epoch_0: 0.249525670068
      loss_epoch_200: 0.228743194662
      loss_epoch_400: 0.219482409407
      loss_epoch_600: 0.213190239552
      loss_epoch_800: 0.208654245772
      weight_age: 2.64346201734
      weight_michigan: -0.508394225756
      weight_nebraska: 0.0437976847847
      weight_oklahoma: 0.447263096785
      weight_income: -2.54843204324
      weight_conservative: -0.340527227732
      weight_moderate: 0.272202716630
      weight_liberal: 0.0467126639936
      bias: -0.0252349430163
      train_accuracy: 0.700000000000
      test_accuracy: 0.818181818182
      true_negative: 6
      false_positive: 1
      false_negative: 1
      true_positive: 3
      precision: 0.750000000000
      recall: 0.750000000000
      f1: 0.750000000000
      probability: 0.326548380511
  one-sided:
    about: Class 1 is never predicted, so precision and F1 would divide by zero.
    data: one-sided.csv
    metrics:
      train_count: 17
      test_count: 6
      loss_epoch_0: 0.210957354114
      loss_epoch_200: 0.000235480042107
      loss_epoch_400: 0.0000626754167461
      loss_epoch_600: 0.0000295831475905
      loss_epoch_800: 0.0000176636863154
      weight_age: -0.945421027214
      weight_michigan: -1.25242824659
      weight_nebraska: -0.675262100987
      weight_oklahoma: -0.710824432248
      weight_income: -1.32610324518
      weight_conservative: -0.931073336492
      weight_moderate: -0.863155371644
      weight_liberal: -0.848564474608
      bias: -2.86588898992
      train_accuracy: 1.00000000000
      test_accuracy: 0.833333333333
      true_negative: 5
      false_positive: 0
      false_negative: 1
      true_positive: 0
      precision: 0.000000
      recall: 0.000000
      f1: 0.000000
      probability: 0.00428959134992
  outliers:
    about: Far incomes on both sides give scores in the thousands, which overflow exp.
    data: outliers.csv
    metrics:
      train_count: 14
      test_count: 7
      loss_epoch_0: 0.237094880384
      loss_epoch_200: 0.140043805183
      loss_epoch_400: 0.114215473820
      loss_epoch_600: 0.0976062975994
      loss_epoch_800: 0.0855410367247
      weight_age: 3.88560461896
      weight_michigan: -0.117626189935
      weight_nebraska: 1.80893133529
      weight_oklahoma: -2.25885902832
      weight_income: -2.75877392204
      weight_conservative: 1.27350467630
      weight_moderate: -1.54075004966
      weight_liberal: -0.304586912539
      bias: -0.604929653070
      train_accuracy: 0.928571428571
      test_accuracy: 0.428571428571
      true_negative: 2
      false_positive: 1
      false_negative: 3
      true_positive: 1
      precision: 0.500000000000
      recall: 0.250000000000
      f1: 0.333333333333
      probability: 0.915318034119
  separable:
    about: The loss is so sensitive to the weights that one decay shows in it.
    data: separable.csv
    metrics:
      train_count: 12
      test_count: 5
      loss_epoch_0: 0.238868856441
      loss_epoch_200: 0.0127547963313
      loss_epoch_400: 0.00473708510828
      loss_epoch_600: 0.00253493686134
      loss_epoch_800: 0.00161734697435
      weight_age: -0.0907351968919
      weight_michigan: -2.33477903844
      weight_nebraska: 3.70405990844
      weight_oklahoma: -2.08824439443
      weight_income: -0.455322588954
      weight_conservative: 0.186007060461
      weight_moderate: 0.943981282683
      weight_liberal: -1.85323027051
      bias: -0.779423808001
      train_accuracy: 1.00000000000
      test_accuracy: 1.00000000000
      true_negative: 4
      false_positive: 0
      false_negative: 0
      true_positive: 1
      precision: 1.00000000000
      recall: 1.00000000000
      f1: 1.00000000000
      probability: 0.945475573092
  lacking:
    about: It has no `income` column, so the program must refuse it.
    data: lacking.csv
    fails: true
