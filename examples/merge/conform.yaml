problems:
  merge:
    inputs: {base: json, changes: json}
    outputs:
      merged: json
      removed: {type: list, of: text}
    cases:
      settings:
        vectors: vectors.json
        rows: tests
        id: name
        refused: error

ports:
  js: {program: merge.js}
  python: {program: merge.py}
