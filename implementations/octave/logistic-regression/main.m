## Logistic regression by full-batch gradient descent.

RATE = 0.5;
STEPS = 1000;

function values = column (cells, name)
  found = strcmp (cells(1, :), name);
  if (! any (found))
    error ("missing column %s\n", name);
  endif
  values = cells(2:end, found);
endfunction

function values = numbers (cells, name)
  texts = column (cells, name);
  values = str2double (texts);
  bad = ! isfinite (values) | imag (values) != 0;
  if (any (bad))
    error ("not a number: %s\n", texts{find(bad, 1)});
  endif
endfunction

function [train, test] = read_students (path)
  [file, reason] = fopen (path);
  if (file < 0)
    error ("cannot read %s: %s\n", path, reason);
  endif
  lines = ostrsplit (fread (file, "*char")', "\n", true);
  fclose (file);
  cells = regexp (lines, ",", "split");
  ragged = cellfun (@numel, cells) != numel (cells{1});
  if (any (ragged))
    error ("wrong number of cells: %s\n", lines{find(ragged, 1)});
  endif
  cells = vertcat (cells{:});
  features = [numbers(cells, "hours"), numbers(cells, "sleep")];
  passed = numbers (cells, "passed");
  training = strcmp (column (cells, "split"), "train");
  train = struct ("features", features(training, :), "passed", passed(training));
  test = struct ("features", features(! training, :), "passed", passed(! training));
endfunction

function examples = standardise (students, train)
  scaled = (students.features - mean (train.features)) ./ std (train.features);
  examples = struct ("x", [ones(rows (scaled), 1), scaled], "y", students.passed);
endfunction

function p = sigmoid (z)
  p = 1 ./ (1 + exp (-z));
endfunction

function weights = step (weights, train, rate)
  errors = sigmoid (train.x * weights) - train.y;
  weights -= rate * (train.x' * errors) / rows (errors);
endfunction

function loss = log_loss (weights, train)
  z = train.x * weights;
  loss = mean (max (z, 0) - train.y .* z + log1p (exp (-abs (z))));
endfunction

args = argv ();
if (numel (args) != 1)
  error ("usage: main.m FILE\n");
endif
[train_students, test_students] = read_students (args{1});
train = standardise (train_students, train_students);
test = standardise (test_students, train_students);

weights = zeros (3, 1);
for i = 1:STEPS
  weights = step (weights, train, RATE);
endfor
correct = nnz ((sigmoid (test.x * weights) >= 0.5) == test.y);

printf ("train_count %d\n", rows (train.x));
printf ("test_count %d\n", rows (test.x));
printf ("intercept %.15g\n", weights(1));
printf ("weight_hours %.15g\n", weights(2));
printf ("weight_sleep %.15g\n", weights(3));
printf ("log_loss %.15g\n", log_loss (weights, train));
printf ("correct %d\n", correct);
printf ("accuracy %.15g\n", correct / rows (test.x));
