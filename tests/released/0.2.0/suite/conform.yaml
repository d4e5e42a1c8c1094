problems:
  root:
    reference: awk
    inputs:
      x: {type: number, min: 0, max: 1000}
    outputs:
      root: {type: number, tolerance: {relative: 1e-9}}
    cases:
      squares: {vectors: squares.csv}
      headless: {vectors: headless.txt, columns: [x, _, root]}
  kinds:
    tolerance: {relative: 1e-6, absolute: 1e-9}
    outputs:
      label: text
      even: boolean
      bearing: {type: number, modulo: 360}
    cases:
      one:
        data: numbers.txt
        metrics:
          label: three numbers
          even: false
          bearing: 370.5
          sums: [1.5, 3.75, 10.75]
          only: [1]
          total: {value: 10.75, tolerance: {relative: 1e-3}}
      empty: {args: [], fails: true}
  trace:
    reference: awk
    cases:
      running: {data: numbers.txt, output: running.out}
      folder: {data: deck, output: folder.out}

ports:
  awk:
    sources: ["*.awk"]
    run: if [ -d {data} ]; then ls {data}; else awk -f {problem}.awk {data}; fi
  truncating:
    sources: ["*.awk"]
    problems: [root]
    run: awk -f truncating.awk
