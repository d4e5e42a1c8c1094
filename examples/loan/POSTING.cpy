      * One month of one loan.
       01  POSTING.
           05 POST-LOAN         PIC 9(4).
           05 POST-PERIOD       PIC 9(3) COMP.
           05 POST-AMOUNTS      COMP-3.
              10 POST-PAYMENT   PIC S9(9)V99.
              10 POST-INTEREST  PIC S9(9)V99.
              10 POST-BALANCE   PIC S9(9)V99.
