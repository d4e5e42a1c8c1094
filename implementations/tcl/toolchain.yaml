suffixes: [.tcl]
run: tclsh ./{source} {data}
