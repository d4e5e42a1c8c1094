suffixes: [.erl, .escript]
included: [.hrl]
litter: [/erl_crash.dump]
# A module's main/1 is called with the arguments. The build's copy gets what it lacks of that: a
# module's name, a file of the same name, and a main/1 that calls main/0 or start/0. escript would
# exit with 0 before an init:stop(1) took effect. Main gets a process of its own, since that of
# -eval traps exits and would outlive a linked process that failed.
build: |
  mkdir -p copy
  name=$(sed -En 's/^-module *\( *([a-zA-Z0-9_@]+) *\).*/\1/p' ./{source})
  if [ -z "$name" ]; then name=program; printf %s '-module(program). ' > copy/program.erl; fi
  { sed '1s/^#!.*//' ./{source}; echo; } >> "copy/$name.erl"
  if ! grep -Eq '^main *\( *[^ )]' ./{source}; then
    if grep -q '^main *(' ./{source}; then entry=main; else entry=start; fi
    echo "main(_) -> $entry()." >> "copy/$name.erl"
  fi
  erlc -I . -W0 +export_all -o copy "copy/$name.erl"
  echo "$name" > module
run: >-
  erl -noshell -pa copy -eval "
  Halt = fun(Status) ->
  case init:get_status() of {stopping, _} -> timer:sleep(infinity); _ -> halt(Status) end end,
  spawn_monitor(fun() ->
  try '$(cat module)':main(init:get_plain_arguments()) of _ -> Halt(0)
  catch Class:Error:Stack -> exit({Class, Error, Stack}) end end),
  receive {'DOWN', _, _, _, Why} -> io:format(standard_error, \"~p~n\", [Why]), Halt(1) end."
  -extra {data}
