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

interface Example {
  x: number[];
  y: 0 | 1;
}

interface Model {
  readonly weights: readonly number[];
  readonly bias: number;
}

/** Counts by actual and predicted class. */
type Confusion = [[tn: number, fp: number], [fn: number, tp: number]];

function wrap(n: number): number {
  return n < 0 ? n + MODULUS : n;
}

/** Knuth's subtractive generator, seeded as .NET's Random(0). Entry 0 is unused. */
class Generator {
  private readonly table = new Int32Array(56);
  private first = 0;
  private second = 21;

  constructor() {
    const { table } = this;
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

  draw(): number {
    this.first = (this.first % 55) + 1;
    this.second = (this.second % 55) + 1;
    this.table[this.first] = wrap(this.table[this.first] - this.table[this.second]);
    return this.table[this.first] / MODULUS;
  }
}

function encode(age: number, state: string, income: number, politics: string): number[] {
  return [
    age / 100,
    ...STATES.map((name) => Number(name === state)),
    income / 100000,
    ...POLITICS.map((name) => Number(name === politics)),
  ];
}

function column(header: string[], name: string): number {
  if (!header.includes(name)) throw new Error(`missing column ${name}`);
  return header.indexOf(name);
}

/** Number alone would take an empty cell for 0. */
function number(text: string): number {
  if (!/^-?\d*\.?\d+$/.test(text)) throw new Error(`not a number: ${text}`);
  return Number(text);
}

function readPeople(path: string): Record<"train" | "test", Example[]> {
  const lines = readFileSync(path, "utf8").trimEnd().split("\n");
  const [header, ...rows] = lines.map((line) => line.split(","));
  const names = ["sex", "age", "state", "income", "politics", "split"];
  const columns = names.map((name) => column(header, name));
  const train: Example[] = [];
  const test: Example[] = [];
  for (const row of rows) {
    if (row.length !== header.length) throw new Error(`wrong number of cells: ${row}`);
    const [sex, age, state, income, politics, split] = columns.map((index) => row[index]);
    const x = encode(number(age), state, number(income), politics);
    (split === "train" ? train : test).push({ x, y: sex === "F" ? 1 : 0 });
  }
  return { train, test };
}

function sigmoid(z: number): number {
  // If exp overflows it gives Infinity, and the quotient is rightly 0.
  return 1 / (1 + Math.exp(-z));
}

function probability(model: Model, x: number[]): number {
  return sigmoid(model.weights.reduce((sum, w, j) => sum + w * x[j], 0) + model.bias);
}

function shuffle<T>(order: T[], generator: Generator): void {
  for (let i = 0; i < order.length; i++) {
    const j = i + Math.floor(generator.draw() * (order.length - i));
    [order[i], order[j]] = [order[j], order[i]];
  }
}

function step(model: Model, batch: Example[]): Model {
  const errors = batch.map(({ x, y }) => probability(model, x) - y);
  const gradient = (j: number) => errors.reduce((sum, error, i) => sum + error * batch[i].x[j], 0);
  return {
    weights: model.weights.map((w, j) => w - RATE * gradient(j)),
    bias: model.bias - RATE * errors.reduce((sum, error) => sum + error),
  };
}

function meanSquaredError(model: Model, examples: Example[]): number {
  const squares = examples.map(({ x, y }) => (probability(model, x) - y) ** 2);
  return squares.reduce((sum, square) => sum + square, 0) / examples.length;
}

function fit(train: Example[]): { model: Model; losses: Map<number, number> } {
  const generator = new Generator();
  const start = () => 0.02 * generator.draw() - 0.01;
  let model: Model = { weights: INPUTS.map(start), bias: start() };
  const order = [...train];
  const losses = new Map<number, number>();
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    shuffle(order, generator);
    for (let i = 0; i < order.length; i += BATCH_SIZE) {
      model = step(model, order.slice(i, i + BATCH_SIZE));
    }
    model = { weights: model.weights.map((w) => w * (1 - DECAY)), bias: model.bias };
    if (epoch % REPORT_EVERY === 0) losses.set(epoch, meanSquaredError(model, train));
  }
  return { model, losses };
}

function confusion(model: Model, examples: Example[]): Confusion {
  const counts: Confusion = [
    [0, 0],
    [0, 0],
  ];
  for (const { x, y } of examples) counts[y][probability(model, x) >= 0.5 ? 1 : 0]++;
  return counts;
}

function ratio(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}

function accuracy([[tn, fp], [fn, tp]]: Confusion): number {
  return ratio(tn + tp, tn + fp + fn + tp);
}

function main(args: string[]): void {
  if (args.length !== 1) throw new Error("usage: node main.js FILE");
  const { train, test } = readPeople(args[0]);

  const { model, losses } = fit(train);
  const counts = confusion(model, test);
  const [[tn, fp], [fn, tp]] = counts;
  const precision = ratio(tp, tp + fp);
  const recall = ratio(tp, tp + fn);

  console.log(`train_count ${train.length}`);
  console.log(`test_count ${test.length}`);
  for (const [epoch, loss] of losses) console.log(`loss_epoch_${epoch} ${loss}`);
  INPUTS.forEach((name, j) => console.log(`weight_${name} ${model.weights[j]}`));
  console.log(`bias ${model.bias}`);
  console.log(`train_accuracy ${accuracy(confusion(model, train))}`);
  console.log(`test_accuracy ${accuracy(counts)}`);
  console.log(`true_negative ${tn}`);
  console.log(`false_positive ${fp}`);
  console.log(`false_negative ${fn}`);
  console.log(`true_positive ${tp}`);
  console.log(`precision ${precision}`);
  console.log(`recall ${recall}`);
  console.log(`f1 ${ratio(2 * precision * recall, precision + recall)}`);
  console.log(`probability ${probability(model, encode(33, "nebraska", 50000, "conservative"))}`);
}

try {
  main(process.argv.slice(2));
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
