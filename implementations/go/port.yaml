# yaml-language-server: $schema=../../schemas/port.json
name: Go
version: go version
min_version: "1.23"
# The build cache is many times the size of the program, so it is private and thrown away.
build: GOCACHE="$PWD/cache" go build -ldflags=-s -o main main.go && rm -r cache
run: ./main {data}
