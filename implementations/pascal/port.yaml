# yaml-language-server: $schema=../../schemas/port.json
name: Pascal
version: version=$(fpc -iV) && echo "Free Pascal $version"
min_version: "3.2"
build: fpc -l- -v0ew -Sew -O2 main.pas && rm main.o
run: ./main {data}
