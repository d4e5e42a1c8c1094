# yaml-language-server: $schema=../../schemas/port.json
name: Lua
version: lua -v 2>&1 | grep -o '^Lua [0-9.]*'
min_version: "5.4"
run: lua -W main.lua {data}
