# yaml-language-server: $schema=../../schemas/port.json
name: Ada
version: gnatmake --version
min_version: "12"
build: gnatmake -q -O2 -gnat2022 -gnatwae -gnatyyM100 -gnaty-s main.adb && rm main.ali main.o
run: ./main {data}
