-- Logistic regression by full-batch gradient descent.

local RATE <const> = 0.5
local STEPS <const> = 1000
local COLUMNS <const> = { "hours", "sleep", "passed", "split" }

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
local function read_students(path)
  local splits = { train = {}, test = {} }
  for _, row in ipairs(read_rows(path)) do
    table.insert(splits[row.split], {
      hours = number(row.hours),
      sleep = number(row.sleep),
      passed = number(row.passed),
    })
  end
  return splits.train, splits.test
end

-- A function from a student to the z-score of one feature.
local function scaler(train, feature)
  local total, squares = 0.0, 0.0
  for _, student in ipairs(train) do
    total = total + student[feature]
  end
  local mean = total / #train
  for _, student in ipairs(train) do
    squares = squares + (student[feature] - mean) ^ 2
  end
  local deviation = math.sqrt(squares / (#train - 1))
  return function(student)
    return (student[feature] - mean) / deviation
  end
end

local function standardise(students, train)
  local hours, sleep = scaler(train, "hours"), scaler(train, "sleep")
  local examples = {}
  for i, student in ipairs(students) do
    examples[i] = { x = { 1.0, hours(student), sleep(student) }, y = student.passed }
  end
  return examples
end

local function sigmoid(z)
  -- math.exp overflows to infinity, which gives the 0 that is wanted.
  return 1 / (1 + math.exp(-z))
end

local function score(weights, x)
  return weights[1] * x[1] + weights[2] * x[2] + weights[3] * x[3]
end

local function step(weights, train)
  local gradient = { 0.0, 0.0, 0.0 }
  for _, example in ipairs(train) do
    local err = sigmoid(score(weights, example.x)) - example.y
    for j = 1, #weights do
      gradient[j] = gradient[j] + err * example.x[j]
    end
  end
  for j = 1, #weights do
    weights[j] = weights[j] - RATE * gradient[j] / #train
  end
end

local function log_loss(weights, train)
  local total = 0.0
  for _, example in ipairs(train) do
    local z = score(weights, example.x)
    total = total + (math.max(z, 0) - example.y * z + math.log(1 + math.exp(-math.abs(z))))
  end
  return total / #train
end

local function main()
  if #arg ~= 1 then
    fail("usage: main.lua FILE")
  end
  local train_students, test_students = read_students(arg[1])
  local train = standardise(train_students, train_students)
  local test = standardise(test_students, train_students)

  local weights = { 0.0, 0.0, 0.0 }
  for _ = 1, STEPS do
    step(weights, train)
  end
  local correct = 0
  for _, example in ipairs(test) do
    local predicted = sigmoid(score(weights, example.x)) >= 0.5 and 1 or 0
    if predicted == example.y then
      correct = correct + 1
    end
  end

  print(("train_count %d"):format(#train))
  print(("test_count %d"):format(#test))
  print(("intercept %.15g"):format(weights[1]))
  print(("weight_hours %.15g"):format(weights[2]))
  print(("weight_sleep %.15g"):format(weights[3]))
  print(("log_loss %.15g"):format(log_loss(weights, train)))
  print(("correct %d"):format(correct))
  print(("accuracy %.15g"):format(correct / #test))
end

main()
