% Logistic regression by full-batch gradient descent.

:- use_module(library(csv)).
:- initialization(main, main).

rate(0.5).
steps(1000).

die(Format, Arguments) :-
    format(user_error, Format, Arguments),
    halt(1).

%   Each row is a list of Column-Value pairs.
read_rows(Path, Rows) :-
    catch(csv_read_file(Path, [Header|Records], [separator(0',), match_arity(false)]),
          error(Reason, _),
          die("cannot read ~w: ~w~n", [Path, Reason])),
    maplist(named(Header), Records, Rows).

named(Header, Record, Row) :-
    Header =.. [row|Names],
    Record =.. [row|Values],
    (   pairs_keys_values(Row, Names, Values)
    ->  true
    ;   die("wrong number of cells: ~w~n", [Values])
    ).

field(Row, Name, Value) :-
    (   memberchk(Name-Found, Row)
    ->  Value = Found
    ;   die("missing column ~w~n", [Name])
    ).

%   A cell that is no number is an atom, and is/2 would evaluate some of those, such as e.
number_field(Row, Name, Value) :-
    field(Row, Name, Value),
    (   number(Value)
    ->  true
    ;   die("not a number: ~w~n", [Value])
    ).

in_training(Row) :-
    field(Row, split, train).

read_students(Path, Train, Test) :-
    read_rows(Path, Rows),
    partition(in_training, Rows, TrainRows, TestRows),
    maplist(student, TrainRows, Train),
    maplist(student, TestRows, Test).

student(Row, student(Hours, Sleep, Passed)) :-
    maplist(number_field(Row), [hours, sleep, passed], [Hours, Sleep, Passed]).

mean(Values, Mean) :-
    sum_list(Values, Sum),
    length(Values, N),
    Mean is Sum / N.

scale(Values, scale(Mean, Deviation)) :-
    mean(Values, Mean),
    aggregate_all(sum((Value - Mean) ** 2), member(Value, Values), Squares),
    length(Values, N),
    Deviation is sqrt(Squares / (N - 1)).

standardise(Students, Train, Examples) :-
    findall(H, member(student(H, _, _), Train), Hours),
    findall(S, member(student(_, S, _), Train), Sleep),
    scale(Hours, HoursScale),
    scale(Sleep, SleepScale),
    maplist(example(HoursScale, SleepScale), Students, Examples).

example(scale(MeanH, DeviationH), scale(MeanS, DeviationS), student(H, S, Y), [1, X1, X2]-Y) :-
    X1 is (H - MeanH) / DeviationH,
    X2 is (S - MeanS) / DeviationS.

%   exp/1 throws on overflow, so it only ever sees a number at or below zero.
sigmoid(Z, P) :-
    Small is exp(-abs(Z)),
    (   Z >= 0
    ->  P is 1 / (1 + Small)
    ;   P is Small / (1 + Small)
    ).

score([W0, W1, W2], [X0, X1, X2], Z) :-
    Z is W0 * X0 + W1 * X1 + W2 * X2.

step(Train, Weights0, Weights) :-
    foldl(add_gradient(Weights0), Train, [0.0, 0.0, 0.0], Gradient),
    rate(Rate),
    length(Train, N),
    Factor is -Rate / N,
    maplist(add_scaled(Factor), Gradient, Weights0, Weights).

add_gradient(Weights, X-Y, Gradient0, Gradient) :-
    score(Weights, X, Z),
    sigmoid(Z, P),
    Error is P - Y,
    maplist(add_scaled(Error), X, Gradient0, Gradient).

add_scaled(Factor, Value, Sum0, Sum) :-
    Sum is Sum0 + Factor * Value.

log_loss(Weights, Train, Loss) :-
    maplist(row_loss(Weights), Train, Losses),
    mean(Losses, Loss).

row_loss(Weights, X-Y, Loss) :-
    score(Weights, X, Z),
    Loss is max(Z, 0) - Y * Z + log(1 + exp(-abs(Z))).

fit(0, _, Weights, Weights) :-
    !.
fit(Steps, Train, Weights0, Weights) :-
    step(Train, Weights0, Weights1),
    Left is Steps - 1,
    fit(Left, Train, Weights1, Weights).

predicted(Weights, X, Class) :-
    score(Weights, X, Z),
    sigmoid(Z, P),
    (   P >= 0.5
    ->  Class = 1
    ;   Class = 0
    ).

main([Path]) :-
    !,
    read_students(Path, TrainStudents, TestStudents),
    standardise(TrainStudents, TrainStudents, Train),
    standardise(TestStudents, TrainStudents, Test),
    length(Train, TrainCount),
    length(Test, TestCount),

    steps(Steps),
    fit(Steps, Train, [0.0, 0.0, 0.0], Weights),
    log_loss(Weights, Train, Loss),
    aggregate_all(count, (member(X-Y, Test), predicted(Weights, X, Y)), Correct),

    format("train_count ~d~n", [TrainCount]),
    format("test_count ~d~n", [TestCount]),
    format("intercept ~15g~nweight_hours ~15g~nweight_sleep ~15g~n", Weights),
    format("log_loss ~15g~n", [Loss]),
    format("correct ~d~n", [Correct]),
    format("accuracy ~15g~n", [Correct / TestCount]).
main(_) :-
    die("usage: main.pl FILE~n", []).
