# yaml-language-server: $schema=../../schemas/port.json
name: Lua
version: v=$(lua -v) && echo "${v%%  *}"
min_version: "5.4"
run: lua -W main.lua {data}
