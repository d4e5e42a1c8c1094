# yaml-language-server: $schema=../../schemas/port.json
name: TypeScript
toolchain: javascript
dependencies:
  conda: [typescript=5.9.3]
  conda_omit: [nodejs]
  conda_tidy: ln -sf ../lib/node_modules/typescript/bin/tsc bin/tsc
version: v=$(tsc --version) && echo "TypeScript ${v#Version }"
min_version: "5.0"
# Node's types are beside Node: where Debian puts them, or where `npm install --global` does.
build: |
  top=$(dirname "$(command -v node)")/..
  tsc --strict --noUnusedLocals --noEmitOnError --skipLibCheck --target es2022 --lib es2022 \
    --module node16 --typeRoots "$top/share/nodejs/@types,$top/lib/node_modules/@types" \
    --types node main.ts
run: node main.js {data}
host_check: |
  top=$(dirname "$(command -v node)")/..
  test -d "$top/share/nodejs/@types/node" || test -d "$top/lib/node_modules/@types/node" ||
    { echo "@types/node is not installed"; exit 1; }
