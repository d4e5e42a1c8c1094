# yaml-language-server: $schema=../../schemas/port.json
name: Erlang
toolchain: elixir
version: >-
  erl -noshell -eval 'io:format("Erlang/OTP ~s~n", [erlang:system_info(otp_release)]), halt().'
min_version: "25"
build: erlc -Wall -Werror main.erl
# One scheduler is enough, and idle ones would spin while they wait for work.
run: erl +S 1 +sbwt none +sbwtdio none -noinput -run main main {data} -run erlang halt
