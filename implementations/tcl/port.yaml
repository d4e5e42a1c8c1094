# yaml-language-server: $schema=../../schemas/port.json
name: Tcl
version: echo 'puts "Tcl [info patchlevel]"' | tclsh
min_version: "8.6"
run: tclsh main.tcl {data}
timeout: 600  # mini-batch descent over 10,000 rows can take a minute
