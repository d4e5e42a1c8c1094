# yaml-language-server: $schema=../../schemas/port.json
name: APL
version: |
  about=$(apl --version) && echo "$about" | sed -n 's|.*Version / SVN: *\([0-9.]*\).*|GNU APL \1|p'
min_version: "2.0"
# Without --noSV, every start waits for a shared-variable server.
run: apl --script --noSV -f main.apl -- {data}
timeout: 600 # 10,000 rows can take a minute on a slow machine.
