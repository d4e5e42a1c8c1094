-- Logistic regression by mini-batch descent with weight decay.

local RATE <const> = 0.01
local DECAY <const> = 0.0001
local EPOCHS <const> = 1000
local BATCH_SIZE <const> = 10
local REPORT_EVERY <const> = 200
local MODULUS <const> = 2147483647
local INPUTS <const> = {
  "age", "michigan", "nebraska", "oklahoma", "income", "conservative", "moderate", "liberal",
}
local COLUMNS <const> = { "sex", "age", "state", "income", "politics", "split" }

-- Knuth's subtractive generator, seeded as .NET's Random(0). Returns the function that draws.
local function generator()
  local a, b = 161803398, 1
  local t = { [55] = a }
  for i = 1, 54 do
    t[21 * i % 55] = b
    a, b = b, (a - b) % MODULUS
  end
  for _ = 1, 4 do
    for i = 1, 55 do
      t[i] = (t[i] - t[1 + (i + 30) % 55]) % MODULUS
    end
  end
  local first, second = 0, 21
  return function()
    first, second = first % 55 + 1, second % 55 + 1
    t[first] = (t[first] - t[second]) % MODULUS
    return t[first] / MODULUS
  end
end

local function encode(age, state, income, politics)
  local given = { age = age / 100, [state] = 1.0, income = income / 100000, [politics] = 1.0 }
  local x = {}
  for j, name in ipairs(INPUTS) do
    x[j] = given[name] or 0.0
  end
  return x
end

local function fail(message)
  io.stderr:write(message, "\n")
  os.exit(1)
end

local function split(line)
  local fields = {}
  for field in line:gmatch("[^,]+") do
    fields[#fields + 1] = field
  end
  return fields
end

-- Each row as a table from column name to text.
local function read_rows(path)
  local file <close>, reason = io.open(path)
  if not file then
    fail("cannot read " .. reason)
  end
  local header, column = split(file:read() or ""), {}
  for i, name in ipairs(header) do
    column[name] = i
  end
  for _, name in ipairs(COLUMNS) do
    if not column[name] then
      fail("missing column " .. name)
    end
  end
  local rows = {}
  for line in file:lines() do
    local fields, row = split(line), {}
    if #fields ~= #header then
      fail("wrong number of cells: " .. line)
    end
    for name, i in pairs(column) do
      row[name] = fields[i]
    end
    rows[#rows + 1] = row
  end
  return rows
end

local function number(text)
  return tonumber(text) or fail("not a number: " .. text)
end

-- The training rows and the test rows.
local function read_people(path)
  local splits = { train = {}, test = {} }
  for _, row in ipairs(read_rows(path)) do
    local x = encode(number(row.age), row.state, number(row.income), row.politics)
    table.insert(splits[row.split], { x = x, y = row.sex == "F" and 1 or 0 })
  end
  return splits.train, splits.test
end

local function sigmoid(z)
  -- math.exp overflows to infinity, which gives the 0 that is wanted.
  return 1 / (1 + math.exp(-z))
end

local function probability(model, x)
  local weights, z = model.weights, 0.0
  for j = 1, #weights do
    z = z + weights[j] * x[j]
  end
  return sigmoid(z + model.bias)
end

local function shuffle(order, draw)
  for i = 1, #order do
    local j = i + math.floor(draw() * (#order - i + 1))
    order[i], order[j] = order[j], order[i]
  end
end

local function step(model, batch)
  local errors, total = {}, 0.0
  for i, example in ipairs(batch) do
    errors[i] = probability(model, example.x) - example.y
    total = total + errors[i]
  end
  for j, weight in ipairs(model.weights) do
    local gradient = 0.0
    for i = 1, #batch do
      gradient = gradient + errors[i] * batch[i].x[j]
    end
    model.weights[j] = weight - RATE * gradient
  end
  model.bias = model.bias - RATE * total
end

local function mean_squared_error(model, examples)
  local total = 0.0
  for _, example in ipairs(examples) do
    total = total + (probability(model, example.x) - example.y) ^ 2
  end
  return total / #examples
end

-- The trained model, and the loss by epoch.
local function fit(train)
  local draw = generator()
  local model = { weights = {} }
  for j = 1, #INPUTS do
    model.weights[j] = 0.02 * draw() - 0.01
  end
  model.bias = 0.02 * draw() - 0.01
  local order, losses = table.move(train, 1, #train, 1, {}), {}
  for epoch = 0, EPOCHS - 1 do
    shuffle(order, draw)
    for start = 1, #order, BATCH_SIZE do
      step(model, { table.unpack(order, start, math.min(start + BATCH_SIZE - 1, #order)) })
    end
    for j, weight in ipairs(model.weights) do
      model.weights[j] = weight * (1 - DECAY)
    end
    if epoch % REPORT_EVERY == 0 then
      losses[epoch] = mean_squared_error(model, train)
    end
  end
  return model, losses
end

local function confusion(model, examples)
  local counts = { tn = 0, fp = 0, fn = 0, tp = 0 }
  for _, example in ipairs(examples) do
    local cell
    if probability(model, example.x) >= 0.5 then
      cell = example.y == 1 and "tp" or "fp"
    else
      cell = example.y == 1 and "fn" or "tn"
    end
    counts[cell] = counts[cell] + 1
  end
  return counts
end

local function ratio(part, whole)
  return whole == 0 and 0.0 or part / whole
end

local function accuracy(counts)
  return ratio(counts.tn + counts.tp, counts.tn + counts.fp + counts.fn + counts.tp)
end

local function printf(format, ...)
  print(format:format(...))
end

local function main()
  if #arg ~= 1 then
    fail("usage: main.lua FILE")
  end
  local train, test = read_people(arg[1])

  local model, losses = fit(train)
  local counts = confusion(model, test)
  local precision = ratio(counts.tp, counts.tp + counts.fp)
  local recall = ratio(counts.tp, counts.tp + counts.fn)

  printf("train_count %d", #train)
  printf("test_count %d", #test)
  for epoch = 0, EPOCHS - 1, REPORT_EVERY do
    printf("loss_epoch_%d %.15g", epoch, losses[epoch])
  end
  for j, name in ipairs(INPUTS) do
    printf("weight_%s %.15g", name, model.weights[j])
  end
  printf("bias %.15g", model.bias)
  printf("train_accuracy %.15g", accuracy(confusion(model, train)))
  printf("test_accuracy %.15g", accuracy(counts))
  printf("true_negative %d", counts.tn)
  printf("false_positive %d", counts.fp)
  printf("false_negative %d", counts.fn)
  printf("true_positive %d", counts.tp)
  printf("precision %.15g", precision)
  printf("recall %.15g", recall)
  printf("f1 %.15g", ratio(2 * precision * recall, precision + recall))
  printf("probability %.15g", probability(model, encode(33, "nebraska", 50000, "conservative")))
end

main()
