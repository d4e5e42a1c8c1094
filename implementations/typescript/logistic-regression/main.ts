// Logistic regression by full-batch gradient descent.

import { readFileSync } from "node:fs";

const RATE = 0.5;
const STEPS = 1000;

type Vector = readonly [number, number, number];

interface Student {
  hours: number;
  sleep: number;
  passed: number;
}

interface Example {
  x: Vector;
  y: number;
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

function readStudents(path: string): Record<"train" | "test", Student[]> {
  const lines = readFileSync(path, "utf8").trimEnd().split("\n");
  const [header, ...rows] = lines.map((line) => line.split(","));
  const names = ["hours", "sleep", "passed", "split"];
  const columns = names.map((name) => column(header, name));
  const train: Student[] = [];
  const test: Student[] = [];
  for (const row of rows) {
    if (row.length !== header.length) throw new Error(`wrong number of cells: ${row}`);
    const [hours, sleep, passed, split] = columns.map((index) => row[index]);
    const student = { hours: number(hours), sleep: number(sleep), passed: number(passed) };
    (split === "train" ? train : test).push(student);
  }
  return { train, test };
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** A function that gives a student's z-score for one feature. */
function zScore(train: Student[], feature: keyof Student): (student: Student) => number {
  const mean = sum(train.map((student) => student[feature])) / train.length;
  const squares = sum(train.map((student) => (student[feature] - mean) ** 2));
  const deviation = Math.sqrt(squares / (train.length - 1));
  return (student) => (student[feature] - mean) / deviation;
}

function standardise(students: Student[], train: Student[]): Example[] {
  const hours = zScore(train, "hours");
  const sleep = zScore(train, "sleep");
  return students.map((s) => ({ x: [1, hours(s), sleep(s)], y: s.passed }));
}

function sigmoid(z: number): number {
  // If exp overflows it gives Infinity, and the quotient is rightly 0.
  return 1 / (1 + Math.exp(-z));
}

function score(weights: Vector, x: Vector): number {
  return weights[0] * x[0] + weights[1] * x[1] + weights[2] * x[2];
}

function step(weights: Vector, train: Example[]): Vector {
  const gradient = [0, 0, 0];
  for (const { x, y } of train) {
    const error = sigmoid(score(weights, x)) - y;
    for (let j = 0; j < 3; j++) gradient[j] += error * x[j];
  }
  const moved = (j: number) => weights[j] - (RATE * gradient[j]) / train.length;
  return [moved(0), moved(1), moved(2)];
}

function logLoss(weights: Vector, train: Example[]): number {
  const losses = train.map(({ x, y }) => {
    const z = score(weights, x);
    return Math.max(z, 0) - y * z + Math.log1p(Math.exp(-Math.abs(z)));
  });
  return sum(losses) / train.length;
}

function main(args: string[]): void {
  if (args.length !== 1) throw new Error("usage: node main.js FILE");
  const students = readStudents(args[0]);
  const train = standardise(students.train, students.train);
  const test = standardise(students.test, students.train);

  let weights: Vector = [0, 0, 0];
  for (let i = 0; i < STEPS; i++) weights = step(weights, train);
  const correct = test.filter(({ x, y }) => Number(sigmoid(score(weights, x)) >= 0.5) === y).length;

  console.log(`train_count ${train.length}`);
  console.log(`test_count ${test.length}`);
  console.log(`intercept ${weights[0]}`);
  console.log(`weight_hours ${weights[1]}`);
  console.log(`weight_sleep ${weights[2]}`);
  console.log(`log_loss ${logLoss(weights, train)}`);
  console.log(`correct ${correct}`);
  console.log(`accuracy ${correct / test.length}`);
}

try {
  main(process.argv.slice(2));
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
