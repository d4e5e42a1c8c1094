import { createInterface } from "node:readline";
import * as geohash from "./index.js";

for await (const line of createInterface({ input: process.stdin })) {
  try {
    const answer = geohash[process.argv[2]](...line.split("\t").map(Number));
    console.log([answer].flat().join("\t"));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    console.log("error");
  }
}
