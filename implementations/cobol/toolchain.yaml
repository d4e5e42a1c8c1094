suffixes: [.cob, .cbl, .cobol]
# Free form is tried first, since fixed form drops all past column 72 without a word. A letter in
# column 7 also shows free form. The copy is there because cobc refuses many file names.
build: |
  mkdir copy
  cp ./{source} copy/program.cob
  form=-fixed
  if cobc -x -free -fsyntax-only copy/program.cob 2> /dev/null; then form=-free; fi
  if grep -Eiq '^[[:print:]]{6}[a-ce-z]' copy/program.cob; then form=-free; fi
  cobc -x -O2 $form copy/program.cob -o program
run: ./program {data}
