// Prints a settings file as JSON.
const { readFileSync } = require("node:fs");

function valueOf(text) {
  if (text === "true" || text === "false") return text === "true";
  return /^-?[0-9]{1,15}$/.test(text) ? Number(text) : text;
}

function parse(text) {
  const top = {};
  let section = top;
  for (const line of text.split("\n").map((each) => each.trim())) {
    if (!line || line.startsWith("#")) continue;
    const heading = line.match(/^\[([a-z]+)\]$/);
    const setting = line.match(/^([a-z]+) *= *(.*)$/);
    if (heading) {
      section = {};
      add(top, heading[1], section);
    } else if (setting) {
      add(section, setting[1], valueOf(setting[2]));
    } else {
      refuse(`cannot read: ${line}`);
    }
  }
  return top;
}

function add(place, name, value) {
  if (Object.hasOwn(place, name)) refuse(`${name} is given twice`);
  place[name] = value;
}

function refuse(why) {
  console.error(why);
  process.exit(1);
}

console.log(JSON.stringify(parse(readFileSync(process.argv[2], "utf8")), null, 2));
