# frozen_string_literal: true

# Logistic regression by mini-batch descent with weight decay.

require "csv"

RATE = 0.01
DECAY = 0.0001
EPOCHS = 1000
BATCH_SIZE = 10
REPORT_EVERY = 200
MODULUS = 2_147_483_647
STATES = %w[michigan nebraska oklahoma].freeze
POLITICS = %w[conservative moderate liberal].freeze
INPUTS = ["age", *STATES, "income", *POLITICS].freeze
COLUMNS = %w[sex age state income politics split].freeze

Example = Struct.new(:x, :y)
Model = Struct.new(:weights, :bias)

# Knuth's subtractive generator, seeded as .NET's Random(0). Entry 0 is unused.
class Generator
  def initialize
    @table = Array.new(56, 0)
    @table[55] = a = 161_803_398
    b = 1
    (1..54).each do |i|
      @table[21 * i % 55] = b
      a, b = b, (a - b) % MODULUS
    end
    (1..55).cycle(4) { |i| @table[i] = (@table[i] - @table[1 + (i + 30) % 55]) % MODULUS }
    @first = 0
    @second = 21
  end

  def draw
    @first = @first % 55 + 1
    @second = @second % 55 + 1
    @table[@first] = (@table[@first] - @table[@second]) % MODULUS
    @table[@first].fdiv(MODULUS)
  end
end

def one_hot(value, names) = names.map { |name| name == value ? 1.0 : 0.0 }

def encode(age, state, income, politics)
  [age / 100.0, *one_hot(state, STATES), income / 100_000.0, *one_hot(politics, POLITICS)]
end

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
def read_people(path)
  read_rows(path).partition { |row| row["split"] == "train" }.map do |rows|
    rows.map do |row|
      x = encode(number(row["age"]), row["state"], number(row["income"]), row["politics"])
      Example.new(x, row["sex"] == "F" ? 1 : 0)
    end
  end
end

def dot(left, right) = Array.new(left.size) { |i| left[i] * right[i] }.sum

# Math.exp overflows to Infinity, which gives the 0 that is wanted.
def sigmoid(z) = 1 / (1 + Math.exp(-z))

def probability(model, x) = sigmoid(dot(model.weights, x) + model.bias)

def shuffle!(order, generator)
  order.each_index do |i|
    j = i + (generator.draw * (order.size - i)).floor
    order[i], order[j] = order[j], order[i]
  end
end

def step(model, batch)
  errors = batch.map { |example| probability(model, example.x) - example.y }
  columns = batch.map(&:x).transpose
  weights = model.weights.zip(columns).map { |weight, column| weight - RATE * dot(errors, column) }
  Model.new(weights, model.bias - RATE * errors.sum)
end

def mean_squared_error(model, examples)
  examples.sum { |example| (probability(model, example.x) - example.y)**2 } / examples.size
end

# The trained model, and the loss by epoch.
def fit(train)
  generator = Generator.new
  *weights, bias = Array.new(INPUTS.size + 1) { 0.02 * generator.draw - 0.01 }
  model = Model.new(weights, bias)
  order = train.dup
  losses = {}
  EPOCHS.times do |epoch|
    shuffle!(order, generator)
    order.each_slice(BATCH_SIZE) { |batch| model = step(model, batch) }
    model.weights.map! { |weight| weight * (1 - DECAY) }
    losses[epoch] = mean_squared_error(model, train) if (epoch % REPORT_EVERY).zero?
  end
  [model, losses]
end

# Counts of true negatives, false positives, false negatives and true positives.
def confusion(model, examples)
  outcomes = examples.map { |example| [example.y, probability(model, example.x) >= 0.5] }
  [0, 1].product([false, true]).map { |outcome| outcomes.count(outcome) }
end

def ratio(part, whole) = whole.zero? ? 0.0 : part.fdiv(whole)

def accuracy(tn, fp, fn, tp) = ratio(tn + tp, tn + fp + fn + tp)

def show(name, value) = puts(format("%s %.15g", name, value))

def main
  abort "usage: main.rb FILE" unless ARGV.size == 1
  train, test = read_people(ARGV.first)

  model, losses = fit(train)
  tn, fp, fn, tp = confusion(model, test)
  precision = ratio(tp, tp + fp)
  recall = ratio(tp, tp + fn)

  puts "train_count #{train.size}"
  puts "test_count #{test.size}"
  losses.each { |epoch, loss| show "loss_epoch_#{epoch}", loss }
  INPUTS.zip(model.weights) { |name, weight| show "weight_#{name}", weight }
  show "bias", model.bias
  show "train_accuracy", accuracy(*confusion(model, train))
  show "test_accuracy", accuracy(tn, fp, fn, tp)
  puts "true_negative #{tn}"
  puts "false_positive #{fp}"
  puts "false_negative #{fn}"
  puts "true_positive #{tp}"
  show "precision", precision
  show "recall", recall
  show "f1", ratio(2 * precision * recall, precision + recall)
  show "probability", probability(model, encode(33, "nebraska", 50_000, "conservative"))
end

main
