# yaml-language-server: $schema=../../schemas/port.json
name: JavaScript
version: node -p '"Node.js " + process.versions.node'
min_version: "16.0"
run: node main.mjs {data}
