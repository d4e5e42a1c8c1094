suffixes: [.swift]
# A file with @main has no top-level code. The module cache is many times the size of the program.
build: |
  if grep -q '^ *@main' ./{source}; then entry=-parse-as-library; fi
  swiftc -O -assert-config Debug $entry -module-cache-path conform-cache ./{source} -o program
  rm -rf conform-cache
# A backtrace would push the reason for a failure out of the log.
run: SWIFT_BACKTRACE=enable=no ./program {data}
