%% Logistic regression by full-batch gradient descent.
-module(main).
-export([main/1]).

-define(RATE, 0.5).
-define(STEPS, 1000).

-record(student, {hours, sleep, passed}).

fail(Message) ->
    io:put_chars(standard_error, [Message, $\n]),
    halt(1).

%% binary_to_float refuses a number with no point, and binary_to_integer one that has it.
number(Text) ->
    try
        case string:find(Text, ".") of
            nomatch -> float(binary_to_integer(Text));
            _ -> binary_to_float(Text)
        end
    catch
        error:badarg -> fail(["not a number: ", Text])
    end.

%% Each row as a list of the cells in the named columns.
read_columns(Path, Names) ->
    Text =
        case file:read_file(Path) of
            {ok, Bytes} -> string:chomp(Bytes);
            {error, Reason} -> fail(["cannot read ", Path, ": ", file:format_error(Reason)])
        end,
    [Header | Rows] = [string:split(Line, ",", all) || Line <- string:split(Text, "\n", all)],
    [fail(["missing column ", Name]) || Name <- Names -- Header],
    [cells(Names, Header, Row) || Row <- Rows].

cells(Names, Header, Row) when length(Row) =:= length(Header) ->
    Named = maps:from_list(lists:zip(Header, Row)),
    [maps:get(Name, Named) || Name <- Names];
cells(_, _, Row) ->
    fail(["wrong number of cells: ", lists:join(",", Row)]).

%% The training rows and the test rows.
read_students(Path) ->
    Rows = read_columns(Path, [<<"split">>, <<"hours">>, <<"sleep">>, <<"passed">>]),
    Students = [
        {Split, #student{hours = number(Hours), sleep = number(Sleep), passed = number(Passed)}}
     || [Split, Hours, Sleep, Passed] <- Rows
    ],
    {[S || {<<"train">>, S} <- Students], [S || {<<"test">>, S} <- Students]}.

%% A function that gives a value's z-score among these.
z_score(Values) ->
    Mean = lists:sum(Values) / length(Values),
    Squares = lists:sum([(V - Mean) * (V - Mean) || V <- Values]),
    Deviation = math:sqrt(Squares / (length(Values) - 1)),
    fun(Value) -> (Value - Mean) / Deviation end.

standardise(Students, Train) ->
    Hours = z_score([S#student.hours || S <- Train]),
    Sleep = z_score([S#student.sleep || S <- Train]),
    [{{1.0, Hours(H), Sleep(S)}, Y} || #student{hours = H, sleep = S, passed = Y} <- Students].

%% math:exp raises on overflow, so it only ever sees a number at or below zero.
sigmoid(Z) when Z >= 0 ->
    1 / (1 + math:exp(-Z));
sigmoid(Z) ->
    Small = math:exp(Z),
    Small / (1 + Small).

score({W0, W1, W2}, {X0, X1, X2}) ->
    W0 * X0 + W1 * X1 + W2 * X2.

add_scaled({A0, A1, A2}, Factor, {B0, B1, B2}) ->
    {A0 + Factor * B0, A1 + Factor * B1, A2 + Factor * B2}.

step(Weights, Train) ->
    AddRow = fun({X, Y}, Sum) -> add_scaled(Sum, sigmoid(score(Weights, X)) - Y, X) end,
    Gradient = lists:foldl(AddRow, {0.0, 0.0, 0.0}, Train),
    add_scaled(Weights, -?RATE / length(Train), Gradient).

log_loss(Weights, Train) ->
    Scores = [{score(Weights, X), Y} || {X, Y} <- Train],
    Losses = [max(Z, 0) - Y * Z + math:log(1 + math:exp(-abs(Z))) || {Z, Y} <- Scores],
    lists:sum(Losses) / length(Train).

main([Path]) ->
    {TrainStudents, TestStudents} = read_students(Path),
    Train = standardise(TrainStudents, TrainStudents),
    Test = standardise(TestStudents, TrainStudents),

    Step = fun(_, W) -> step(W, Train) end,
    Weights = lists:foldl(Step, {0.0, 0.0, 0.0}, lists:seq(1, ?STEPS)),
    Correct = length([X || {X, Y} <- Test, (sigmoid(score(Weights, X)) >= 0.5) =:= (Y == 1)]),

    {Intercept, WeightHours, WeightSleep} = Weights,
    Metrics = [
        {train_count, length(Train)},
        {test_count, length(Test)},
        {intercept, Intercept},
        {weight_hours, WeightHours},
        {weight_sleep, WeightSleep},
        {log_loss, log_loss(Weights, Train)},
        {correct, Correct},
        {accuracy, Correct / length(Test)}
    ],
    [io:format("~s ~w~n", [Name, Value]) || {Name, Value} <- Metrics];
main(_) ->
    fail("usage: erl -noinput -run main main FILE -run erlang halt").
