# yaml-language-server: $schema=../../schemas/port.json
name: AWK
run: awk -f main.awk {data}
