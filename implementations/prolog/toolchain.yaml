suffixes: [.pl, .pro, .prolog]
# Without -t halt, a program that does not halt would take standard input for queries.
# While a file loads, an error or a failed goal is only printed, so a hook makes it fatal.
build: |
  cat > conform-start <<'END'
  :- multifile user:message_hook/3.
  conform_fatal(error, _).
  conform_fatal(warning, Term) :-
      functor(Term, Name, _),
      memberchk(Name, [error, goal_failed, init_goal, initialization_error, initialization_failure]).
  conform_fatal(warning, abnormal_thread_completion(_, _)).
  user:message_hook(Term, Kind, Lines) :-
      conform_fatal(Kind, Term),
      print_message_lines(user_error, 'ERROR: ', Lines),
      halt(1).
  END
run: swipl -q -f ./conform-start -t halt -s ./{source} -- {data}
