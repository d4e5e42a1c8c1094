problems:
  parse:
    cases:
      valid: {data: "tests/valid/**/*.conf", output: "{stem}.json"}
      invalid: {data: "tests/invalid/*.conf", fails: true}

ports:
  python: {program: parse.py}
  js: {program: parse.js}
