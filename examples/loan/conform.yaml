problems:
  loan:
    reference: cobol
    table:
      max_rows: 100
      columns:
        amount: {type: number, min: 100, max: 1000000, decimals: 2}
        rate: {type: number, min: 0.125, max: 30, decimals: 3}
        months: {type: integer, min: 1, max: 120}
    compare:
      POSTED: {layout: POSTING.cpy}
    cases:
      car: {data: loans.csv}

ports:
  cobol: {program: LOAN.cob}
  java: {program: Loan.java}
