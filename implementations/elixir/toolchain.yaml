suffixes: [.exs, .ex]
litter: [/erl_crash.dump]
run: elixir ./{source} {data}
