# yaml-language-server: $schema=../../schemas/port.json
name: Elixir
version: v=$(elixir --short-version) && echo "Elixir $v"
min_version: "1.14"
build: elixirc --warnings-as-errors main.ex
# One scheduler is enough, and idle ones would spin while they wait for work.
run: elixir --erl '+S 1 +sbwt none +sbwtdio none' --eval 'Main.main(System.argv())' -- {data}
timeout: 240 # 10,000 rows of logistic-sgd can pass a minute on a busy machine
