name: Elixir
version: elixir --eval 'IO.puts("Elixir #{System.version()} (OTP #{System.otp_release()})")'
min_version: "1.14"
build: elixirc --warnings-as-errors main.ex
# One scheduler is enough, and idle ones would spin while they wait for work.
run: elixir --erl '+S 1 +sbwt none +sbwtdio none' --eval 'Main.main(System.argv())' -- {data}
