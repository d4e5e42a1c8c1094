// Logistic regression by mini-batch descent with weight decay.

import { readFileSync } from "node:fs";

const RATE = 0.01;
const DECAY = 0.0001;
const EPOCHS = 1000;
const BATCH_SIZE = 10;
const REPORT_EVERY = 200;
const MODULUS = 2147483647;
const STATES = ["michigan", "nebraska", "oklahoma"];
const POLITICS = ["conservative", "moderate", "liberal"];
const INPUTS = ["age", ...STATES, "income", ...POLITICS];
const COLUMNS = ["sex", "age", "state", "income", "politics", "split"];

const sum = (items, term) => items.reduce((total, item, i) => total + term(item, i), 0);

const wrap = (n) => (n < 0 ? n + MODULUS : n);

/** Knuth's subtractive generator, seeded as .NET's Random(0). Entry 0 is unused. */
class Generator {
  #table = new Int32Array(56);
  #first = 0;
  #second = 21;

  constructor() {
    const table = this.#table;
    let [a, b] = [161803398, 1];
    table[55] = a;
    for (let i = 1; i <= 54; i++) {
      table[(21 * i) % 55] = b;
      [a, b] = [b, wrap(a - b)];
    }
    for (let pass = 0; pass < 4; pass++) {
      for (let i = 1; i <= 55; i++) table[i] = wrap(table[i] - table[1 + ((i + 30) % 55)]);
    }
  }

  draw() {
    this.#first = (this.#first % 55) + 1;
    this.#second = (this.#second % 55) + 1;
    this.#table[this.#first] = wrap(this.#table[this.#first] - this.#table[this.#second]);
    return this.#table[this.#first] / MODULUS;
  }
}

function encode(age, state, income, politics) {
  const oneHot = (value, names) => names.map((name) => Number(name === value));
  return [age / 100, ...oneHot(state, STATES), income / 100000, ...oneHot(politics, POLITICS)];
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

function readRows(path) {
  let text;
  try {
    text = readFileSync(path, "utf8");
  } catch (error) {
    fail(`cannot read ${path}: ${error.message}`);
  }
  const [header, ...rows] = text.trimEnd().split("\n").map((line) => line.split(","));
  const missing = COLUMNS.find((name) => !header.includes(name));
  if (missing) fail(`missing column ${missing}`);
  const ragged = rows.find((fields) => fields.length !== header.length);
  if (ragged) fail(`wrong number of cells: ${ragged}`);
  return rows.map((fields) => Object.fromEntries(header.map((name, i) => [name, fields[i]])));
}

function number(text) {
  // Number("") is 0.
  if (text.trim() === "" || !Number.isFinite(Number(text))) fail(`not a number: ${text}`);
  return Number(text);
}

function readPeople(path) {
  const splits = { train: [], test: [] };
  for (const { sex, age, state, income, politics, split } of readRows(path)) {
    const x = encode(number(age), state, number(income), politics);
    splits[split].push({ x, y: Number(sex === "F") });
  }
  return splits;
}

// Math.exp overflows to Infinity, and 1 / Infinity is the 0 that is wanted.
const sigmoid = (z) => 1 / (1 + Math.exp(-z));

const probability = ({ weights, bias }, x) => sigmoid(sum(weights, (w, j) => w * x[j]) + bias);

function shuffle(order, generator) {
  for (let i = 0; i < order.length; i++) {
    const j = i + Math.floor(generator.draw() * (order.length - i));
    [order[i], order[j]] = [order[j], order[i]];
  }
}

function step(model, batch) {
  const errors = batch.map(({ x, y }) => probability(model, x) - y);
  return {
    weights: model.weights.map((w, j) => w - RATE * sum(batch, ({ x }, i) => errors[i] * x[j])),
    bias: model.bias - RATE * sum(errors, (error) => error),
  };
}

function meanSquaredError(model, examples) {
  return sum(examples, ({ x, y }) => (probability(model, x) - y) ** 2) / examples.length;
}

/** The trained model, and the loss by epoch. */
function fit(train) {
  const generator = new Generator();
  const initial = () => 0.02 * generator.draw() - 0.01;
  let model = { weights: INPUTS.map(initial), bias: initial() };
  const order = [...train];
  const losses = new Map();
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    shuffle(order, generator);
    for (let start = 0; start < order.length; start += BATCH_SIZE) {
      model = step(model, order.slice(start, start + BATCH_SIZE));
    }
    model.weights = model.weights.map((w) => w * (1 - DECAY));
    if (epoch % REPORT_EVERY === 0) losses.set(epoch, meanSquaredError(model, train));
  }
  return { model, losses };
}

/** Counts by actual and predicted class. */
function confusion(model, examples) {
  const counts = [[0, 0], [0, 0]];
  for (const { x, y } of examples) counts[y][Number(probability(model, x) >= 0.5)]++;
  return counts;
}

const ratio = (part, whole) => (whole === 0 ? 0 : part / whole);

const accuracy = ([[tn, fp], [fn, tp]]) => ratio(tn + tp, tn + fp + fn + tp);

function main(args) {
  if (args.length !== 1) fail("usage: main.mjs FILE");
  const { train, test } = readPeople(args[0]);

  const { model, losses } = fit(train);
  const counts = confusion(model, test);
  const [[tn, fp], [fn, tp]] = counts;
  const precision = ratio(tp, tp + fp);
  const recall = ratio(tp, tp + fn);

  const show = (name, value) => console.log(`${name} ${value.toPrecision(15)}`);
  console.log(`train_count ${train.length}`);
  console.log(`test_count ${test.length}`);
  for (const [epoch, loss] of losses) show(`loss_epoch_${epoch}`, loss);
  INPUTS.forEach((name, j) => show(`weight_${name}`, model.weights[j]));
  show("bias", model.bias);
  show("train_accuracy", accuracy(confusion(model, train)));
  show("test_accuracy", accuracy(counts));
  console.log(`true_negative ${tn}`);
  console.log(`false_positive ${fp}`);
  console.log(`false_negative ${fn}`);
  console.log(`true_positive ${tp}`);
  show("precision", precision);
  show("recall", recall);
  show("f1", ratio(2 * precision * recall, precision + recall));
  show("probability", probability(model, encode(33, "nebraska", 50000, "conservative")));
}

main(process.argv.slice(2));
