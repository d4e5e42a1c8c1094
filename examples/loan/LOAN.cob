       IDENTIFICATION DIVISION.
       PROGRAM-ID. LOAN.
      * Prints the schedule of each loan in a file: a header, then
      * the amount, the yearly rate in percent, and the months.
      * Also writes each month as a record of the file POSTED.
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT LOANS ASSIGN TO LOANS-PATH
               ORGANIZATION IS LINE SEQUENTIAL.
           SELECT POSTED ASSIGN TO "POSTED"
               ORGANIZATION IS SEQUENTIAL.
       DATA DIVISION.
       FILE SECTION.
       FD  LOANS.
       01  LOAN-LINE        PIC X(80).
       FD  POSTED.
       COPY "POSTING.cpy".
       WORKING-STORAGE SECTION.
       01  LOANS-PATH       PIC X(1024).
       01  LOANS-STATE      PIC X VALUE "N".
           88 NO-MORE-LOANS VALUE "Y".
       01  LOAN-NUMBER      PIC 9(4) VALUE 0.
       01  AMOUNT-TEXT      PIC X(20).
       01  RATE-TEXT        PIC X(20).
       01  MONTHS-TEXT      PIC X(20).
       01  RATE             PIC 99V999.
       01  MONTHS           PIC 999.
       01  MONTH            PIC 999.
       01  BALANCE          PIC S9(9)V99.
       01  PAYMENT          PIC S9(9)V99.
       01  INTEREST         PIC S9(9)V99.
       01  SCHEDULE-LINE.
           05 FILLER        PIC X(6) VALUE "month ".
           05 OUT-MONTH     PIC ZZ9.
           05 FILLER        PIC X(8) VALUE " payment".
           05 OUT-PAYMENT   PIC -(8)9.99.
           05 FILLER        PIC X(9) VALUE " interest".
           05 OUT-INTEREST  PIC -(8)9.99.
           05 FILLER        PIC X(8) VALUE " balance".
           05 OUT-BALANCE   PIC -(8)9.99.
       PROCEDURE DIVISION.
       MAIN.
           ACCEPT LOANS-PATH FROM ARGUMENT-VALUE
           OPEN INPUT LOANS
           OPEN OUTPUT POSTED
           READ LOANS
           PERFORM UNTIL NO-MORE-LOANS
               READ LOANS
                   AT END SET NO-MORE-LOANS TO TRUE
                   NOT AT END PERFORM PRINT-SCHEDULE
               END-READ
           END-PERFORM
           CLOSE LOANS POSTED
           STOP RUN.
       PRINT-SCHEDULE.
           ADD 1 TO LOAN-NUMBER
           UNSTRING LOAN-LINE DELIMITED BY ","
               INTO AMOUNT-TEXT RATE-TEXT MONTHS-TEXT
           COMPUTE BALANCE = FUNCTION NUMVAL(AMOUNT-TEXT)
           COMPUTE RATE = FUNCTION NUMVAL(RATE-TEXT)
           COMPUTE MONTHS = FUNCTION NUMVAL(MONTHS-TEXT)
           COMPUTE PAYMENT ROUNDED =
               BALANCE * RATE * (1200 + RATE) ** MONTHS
               / (1200 * ((1200 + RATE) ** MONTHS - 1200 ** MONTHS))
           PERFORM PRINT-MONTH
               VARYING MONTH FROM 1 BY 1 UNTIL MONTH > MONTHS.
       PRINT-MONTH.
           COMPUTE INTEREST ROUNDED = BALANCE * RATE / 1200
      * The last payment settles what rounding has left.
           IF MONTH = MONTHS
               COMPUTE PAYMENT = BALANCE + INTEREST
           END-IF
           COMPUTE BALANCE = BALANCE + INTEREST - PAYMENT
           MOVE MONTH TO OUT-MONTH
           MOVE PAYMENT TO OUT-PAYMENT
           MOVE INTEREST TO OUT-INTEREST
           MOVE BALANCE TO OUT-BALANCE
           DISPLAY SCHEDULE-LINE
           PERFORM POST-MONTH.
       POST-MONTH.
           MOVE LOAN-NUMBER TO POST-LOAN
           MOVE MONTH TO POST-PERIOD
           MOVE PAYMENT TO POST-PAYMENT
           MOVE INTEREST TO POST-INTEREST
           MOVE BALANCE TO POST-BALANCE
           WRITE POSTING.
