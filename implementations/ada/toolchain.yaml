suffixes: [.adb, .ada]
included: [.ads]
# GNAT wants each unit in a file of its own name. The last body is the main procedure.
build: |
  mkdir -p units
  gnatchop -gnat2022 ./{source} units > chopped
  gnatmake -I. -q -gnata -gnat2022 -D units -o program $(grep '\.adb$' chopped | tail -n 1)
run: ./program {data}
