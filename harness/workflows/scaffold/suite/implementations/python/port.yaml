# yaml-language-server: $schema=../../schemas/port.json
name: Python
version: python3 --version
run: python3 main.py {data}
