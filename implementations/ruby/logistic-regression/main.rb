# frozen_string_literal: true

# Logistic regression by full-batch gradient descent.

require "csv"

RATE = 0.5
STEPS = 1000
COLUMNS = %w[hours sleep passed split].freeze

Student = Struct.new(:hours, :sleep, :passed)
Example = Struct.new(:x, :y)

def read_rows(path)
  rows = CSV.read(path, headers: true)
  missing = (COLUMNS - rows.headers).first
  abort "missing column #{missing}" if missing
  abort "missing cell in a row of #{path}" if rows.any? { |row| row.fields.include?(nil) }
  rows
rescue SystemCallError, CSV::MalformedCSVError => e
  abort "cannot read #{path}: #{e.message}"
end

# String#to_f would take any text for a number, and most text for 0.
def number(text) = Float(text, exception: false) || abort("not a number: #{text}")

# The training rows and the test rows.
def read_students(path)
  read_rows(path).partition { |row| row["split"] == "train" }.map do |rows|
    rows.map { |row| Student.new(*row.fields("hours", "sleep", "passed").map { number(_1) }) }
  end
end

# A function from a value to its z-score within the sample.
def scaler(sample)
  mean = sample.sum / sample.size
  deviation = Math.sqrt(sample.sum { |value| (value - mean)**2 } / (sample.size - 1))
  ->(value) { (value - mean) / deviation }
end

def standardise(students, train)
  hours = scaler(train.map(&:hours))
  sleep = scaler(train.map(&:sleep))
  students.map { |s| Example.new([1.0, hours.call(s.hours), sleep.call(s.sleep)], s.passed) }
end

# Math.exp overflows to Infinity, which gives the 0 that is wanted.
def sigmoid(z) = 1 / (1 + Math.exp(-z))

def score(weights, x) = weights[0] * x[0] + weights[1] * x[1] + weights[2] * x[2]

def step(weights, train)
  terms = train.map do |example|
    error = sigmoid(score(weights, example.x)) - example.y
    example.x.map { |input| error * input }
  end
  weights.zip(terms.transpose).map { |weight, column| weight - RATE * column.sum / train.size }
end

def log_loss(weights, train)
  total = train.sum do |example|
    z = score(weights, example.x)
    [z, 0].max - example.y * z + Math.log(1 + Math.exp(-z.abs))
  end
  total / train.size
end

def main
  abort "usage: main.rb FILE" unless ARGV.size == 1
  train_students, test_students = read_students(ARGV.first)
  train = standardise(train_students, train_students)
  test = standardise(test_students, train_students)

  weights = [0.0, 0.0, 0.0]
  STEPS.times { weights = step(weights, train) }
  correct = test.count { |e| e.y == (sigmoid(score(weights, e.x)) >= 0.5 ? 1 : 0) }

  puts "train_count #{train.size}"
  puts "test_count #{test.size}"
  puts format("intercept %.15g", weights[0])
  puts format("weight_hours %.15g", weights[1])
  puts format("weight_sleep %.15g", weights[2])
  puts format("log_loss %.15g", log_loss(weights, train))
  puts "correct #{correct}"
  puts format("accuracy %.15g", correct.fdiv(test.size))
end

main
