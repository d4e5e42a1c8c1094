suffixes: [.cob, .cbl, .cobol]
included: [.cpy, .copy, .inc]
include_folders: [copy, cpy, copybook, copybooks, copylib]
comments: '^.{6}[*/].*|\*>.*'
main:
  - (?is)\A(?>.*?program-id\.?\s+["']?([\w-]+))(?>.*?procedure\s+division)\s*\.
  - (?is)\A(?>.*?program-id\.?\s+["']?([\w-]+))
includes: (?i)\bcopy\s+["']?([\w/-]+(?:\.\w+)?)
defines: (?i)\b(?:program-id\.?|function-id\.?|entry)\s+["']?([\w-]+)
# A CALL may take its name from a field, so a text that is put in one counts too.
uses: (?i)\b(?:call|value|is|move)\s+["']([\w-]+) *["']|\bfunction\s+([\w-]+)
# The form is fixed, as it is for cobc, unless that fails or drops what is past column 72. Even then
# a comment or a continuation in column 7 shows fixed form, and a letter there shows free form. The
# copy is there because cobc refuses many file names. It works in a folder apart, and looks for
# copybooks first where there are some, so that COPY PAY finds PAY.cpy and not the program PAY.cbl.
build: |
  mkdir conform-build
  cd conform-build
  COBCPY=$({ find .. -iname '*.cpy' | sed 's|/[^/]*$||' | sort -u; find .. -type d | sort; } | tr '\n' :)
  export COBCPY
  parses() { cobc -fsyntax-only -Wextra $1 $copy 2> said; }
  in_column_7() { LC_ALL=C grep -Eiq "^[[:print:]]{6}($1)" $copy; }
  count=0 kind=-x
  for file in ./{source} {sources}; do
    count=$((count + 1))
    copy=$count-$(basename "${file%.*}" | tr -cd 'A-Za-z0-9' | cut -c 1-20).cob
    cp "../$file" $copy
    if parses -fixed && ! grep -q Wdangling-text said; then form=-fixed
    elif parses -fixed && in_column_7 '[-/]|\*[^>]'; then form=-fixed
    elif parses -free || in_column_7 '[a-ce-z]'; then form=-free
    else form=-fixed
    fi
    cobc -c $kind $form $copy -o $count.o
    kind=
  done
  cobc -x *.o -o ../program
  cd ..
  rm -r conform-build
run: ./program {data}
