# yaml-language-server: $schema=../../schemas/port.json
name: AWK
version: awk -W version
run: awk -f main.awk {data}
timeout: 600  # mini-batch descent over 10,000 rows can take a minute
