# yaml-language-server: $schema=../../schemas/port.json
name: COBOL
version: cobc --version
min_version: "3.1"
build: cobc -x -free -O2 -fnotrunc -Wall -Werror main.cob -o main
run: ./main {data}
timeout: 600 # 10,000 rows can take a minute on a slow machine.
