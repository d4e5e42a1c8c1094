# yaml-language-server: $schema=../../schemas/port.json
name: Zig
version: v=$(zig version) && echo "Zig $v"
min_version: "0.17"
# Optimising takes far longer than all the cases do without it. The cache is many times the size of
# the program, so it is private and thrown away.
build: zig build-exe -fstrip --cache-dir cache --global-cache-dir cache main.zig && rm -r cache
run: ./main {data}
