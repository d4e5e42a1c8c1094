## Logistic regression by mini-batch descent with weight decay.

global RATE = 0.01;
global DECAY = 0.0001;
global EPOCHS = 1000;
global BATCH_SIZE = 10;
global REPORT_EVERY = 200;
global MODULUS = 2147483647;
global STATES = {"michigan", "nebraska", "oklahoma"};
global POLITICS = {"conservative", "moderate", "liberal"};

## Knuth's subtractive generator, seeded as .NET's Random(0).
function table = seed ()
  global MODULUS
  table = zeros (1, 55);
  table(55) = a = 161803398;
  b = 1;
  for i = 1:54
    table(mod (21 * i, 55)) = b;
    [a, b] = deal (b, mod (a - b, MODULUS));
  endfor
  for i = repmat (1:55, 1, 4)
    table(i) = mod (table(i) - table(1 + mod (i + 30, 55)), MODULUS);
  endfor
endfunction

## Kept oldest first, the table yields each new entry from those 55 and 34 places back,
## so 34 can be drawn at once.
function [u, table] = draw (table, count)
  global MODULUS
  r = [table, zeros(1, count)];
  for start = 56:34:numel (r)
    i = start:min (start + 33, numel (r));
    r(i) = mod (r(i - 55) - r(i - 34), MODULUS);
  endfor
  u = r(56:end) / MODULUS;
  table = r(end-54:end);
endfunction

## One row of inputs for each person.
function x = encode (age, state, income, politics)
  global STATES POLITICS
  [~, state] = ismember (state, STATES);
  [~, politics] = ismember (politics, POLITICS);
  x = [age / 100, state == 1:3, income / 100000, politics == 1:3];
endfunction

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

function [train, test] = read_people (path)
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
  x = encode (numbers (cells, "age"), column (cells, "state"),
              numbers (cells, "income"), column (cells, "politics"));
  y = strcmp (column (cells, "sex"), "F");
  training = strcmp (column (cells, "split"), "train");
  train = struct ("x", x(training, :), "y", y(training));
  test = struct ("x", x(! training, :), "y", y(! training));
endfunction

function p = sigmoid (z)
  p = 1 ./ (1 + exp (-z));
endfunction

function p = probability (model, x)
  p = sigmoid (x * model.weights + model.bias);
endfunction

function [order, table] = shuffle (order, table)
  n = numel (order);
  [u, table] = draw (table, n);
  partners = (1:n) + floor (u .* (n:-1:1));
  for pair = [1:n; partners]
    order(pair) = order(pair([2, 1]));
  endfor
endfunction

function model = step (model, x, y)
  global RATE
  errors = probability (model, x) - y;
  model.weights -= RATE * (x' * errors);
  model.bias -= RATE * sum (errors);
endfunction

function loss = mean_squared_error (model, examples)
  loss = meansq (probability (model, examples.x) - examples.y);
endfunction

## The trained model, and a column of epoch and loss for each report.
function [model, losses] = fit (train)
  global DECAY EPOCHS BATCH_SIZE REPORT_EVERY
  [u, table] = draw (seed (), columns (train.x) + 1);
  initial = 0.02 * u' - 0.01;
  model = struct ("weights", initial(1:end-1), "bias", initial(end));
  n = rows (train.x);
  order = 1:n;
  losses = [];
  for epoch = 0:EPOCHS - 1
    [order, table] = shuffle (order, table);
    for start = 1:BATCH_SIZE:n
      batch = order(start:min (start + BATCH_SIZE - 1, n));
      model = step (model, train.x(batch, :), train.y(batch));
    endfor
    model.weights *= 1 - DECAY;
    if (mod (epoch, REPORT_EVERY) == 0)
      losses(:, end+1) = [epoch; mean_squared_error(model, train)];
    endif
  endfor
endfunction

## Counts by actual and predicted class, each plus one.
function counts = confusion (model, examples)
  predicted = probability (model, examples.x) >= 0.5;
  counts = accumarray ([examples.y, predicted] + 1, 1, [2, 2]);
endfunction

function share = ratio (part, whole)
  share = merge (whole == 0, 0, part / whole);
endfunction

function share = accuracy (counts)
  share = ratio (trace (counts), sum (counts(:)));
endfunction

args = argv ();
if (numel (args) != 1)
  error ("usage: main.m FILE\n");
endif
[train, test] = read_people (args{1});

[model, losses] = fit (train);
weights = [{"age", STATES{:}, "income", POLITICS{:}}; num2cell(model.weights')];
counts = confusion (model, test);
precision = ratio (counts(2, 2), sum (counts(:, 2)));
recall = ratio (counts(2, 2), sum (counts(2, :)));
person = encode (33, "nebraska", 50000, "conservative");

printf ("train_count %d\n", rows (train.x));
printf ("test_count %d\n", rows (test.x));
printf ("loss_epoch_%d %.15g\n", losses);
printf ("weight_%s %.15g\n", weights{:});
printf ("bias %.15g\n", model.bias);
printf ("train_accuracy %.15g\n", accuracy (confusion (model, train)));
printf ("test_accuracy %.15g\n", accuracy (counts));
printf ("true_negative %d\n", counts(1, 1));
printf ("false_positive %d\n", counts(1, 2));
printf ("false_negative %d\n", counts(2, 1));
printf ("true_positive %d\n", counts(2, 2));
printf ("precision %.15g\n", precision);
printf ("recall %.15g\n", recall);
printf ("f1 %.15g\n", ratio (2 * precision * recall, precision + recall));
printf ("probability %.15g\n", probability (model, person));
