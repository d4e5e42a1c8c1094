// Logistic regression by full-batch gradient descent.

import { readFileSync } from "node:fs";

const RATE = 0.5;
const STEPS = 1000;
const COLUMNS = ["hours", "sleep", "passed", "split"];

const sum = (items, term) => items.reduce((total, item, i) => total + term(item, i), 0);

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

function readStudents(path) {
  const splits = { train: [], test: [] };
  for (const { hours, sleep, passed, split } of readRows(path)) {
    splits[split].push({ hours: number(hours), sleep: number(sleep), passed: number(passed) });
  }
  return splits;
}

/** A function from a value to its z-score within the sample. */
function scaler(sample) {
  const mean = sum(sample, (value) => value) / sample.length;
  const deviation = Math.sqrt(sum(sample, (value) => (value - mean) ** 2) / (sample.length - 1));
  return (value) => (value - mean) / deviation;
}

function standardise(students, train) {
  const hours = scaler(train.map((student) => student.hours));
  const sleep = scaler(train.map((student) => student.sleep));
  return students.map((s) => ({ x: [1, hours(s.hours), sleep(s.sleep)], y: s.passed }));
}

// Math.exp overflows to Infinity, and 1 / Infinity is the 0 that is wanted.
const sigmoid = (z) => 1 / (1 + Math.exp(-z));

const score = (weights, x) => sum(weights, (weight, j) => weight * x[j]);

function step(weights, train) {
  const errors = train.map(({ x, y }) => sigmoid(score(weights, x)) - y);
  const gradient = (j) => sum(train, ({ x }, i) => errors[i] * x[j]);
  return weights.map((weight, j) => weight - (RATE * gradient(j)) / train.length);
}

function logLoss(weights, train) {
  const total = sum(train, ({ x, y }) => {
    const z = score(weights, x);
    return Math.max(z, 0) - y * z + Math.log1p(Math.exp(-Math.abs(z)));
  });
  return total / train.length;
}

function main(args) {
  if (args.length !== 1) fail("usage: main.mjs FILE");
  const students = readStudents(args[0]);
  const train = standardise(students.train, students.train);
  const test = standardise(students.test, students.train);

  let weights = [0, 0, 0];
  for (let i = 0; i < STEPS; i++) weights = step(weights, train);
  const correct = test.filter(({ x, y }) => Number(sigmoid(score(weights, x)) >= 0.5) === y).length;

  console.log(`train_count ${train.length}`);
  console.log(`test_count ${test.length}`);
  console.log(`intercept ${weights[0].toPrecision(15)}`);
  console.log(`weight_hours ${weights[1].toPrecision(15)}`);
  console.log(`weight_sleep ${weights[2].toPrecision(15)}`);
  console.log(`log_loss ${logLoss(weights, train).toPrecision(15)}`);
  console.log(`correct ${correct}`);
  console.log(`accuracy ${(correct / test.length).toPrecision(15)}`);
}

main(process.argv.slice(2));
