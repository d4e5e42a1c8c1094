# yaml-language-server: $schema=../../schemas/port.json
name: BASIC
version: yabasic --version
run: yabasic main.bas {data}
timeout: 600 # 10,000 rows can take a minute on a slow machine.
