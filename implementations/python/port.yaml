# yaml-language-server: $schema=../../schemas/port.json
name: Python
version: python3 --version
min_version: "3.9"
run: python3 -W error main.py {data}
