suffixes: [.cob, .cbl, .cobol]
# The form is fixed, as it is for cobc, unless that fails or drops what is past column 72. Even then
# a comment or a continuation in column 7 shows fixed form, and a letter there shows free form. The
# copy is there because cobc refuses many file names.
build: |
  mkdir copy
  cp ./{source} copy/program.cob
  parses() { cobc -x -fsyntax-only -Wextra $1 copy/program.cob 2> copy/said; }
  in_column_7() { LC_ALL=C grep -Eiq "^[[:print:]]{6}($1)" copy/program.cob; }
  if parses -fixed && ! grep -q Wdangling-text copy/said; then form=-fixed
  elif parses -fixed && in_column_7 '[-/]|\*[^>]'; then form=-fixed
  elif parses -free || in_column_7 '[a-ce-z]'; then form=-free
  else form=-fixed
  fi
  cobc -x $form copy/program.cob -o program
run: ./program {data}
