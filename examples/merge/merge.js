const { readFileSync } = require("node:fs");

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

function merge(base, changes, path, removed) {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) {
      if (merged.delete(key)) removed.push(path + key);
    } else if (isObject(value) && isObject(merged.get(key))) {
      merged.set(key, merge(merged.get(key), value, `${path}${key}.`, removed));
    } else {
      merged.set(key, value);
    }
  }
  return Object.fromEntries(merged);
}

function answer({ base, changes }) {
  if (!isObject(base) || !isObject(changes)) return { error: "not an object" };
  const removed = [];
  const merged = merge(base, changes, "", removed);
  return { merged, removed: removed.sort() };
}

for (const line of readFileSync(0, "utf8").split("\n").slice(0, -1)) {
  console.log(JSON.stringify(answer(JSON.parse(line))));
}
