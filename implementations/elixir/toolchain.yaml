suffixes: [.exs, .ex]
run: elixir ./{source} {data}
