%% Logistic regression by mini-batch descent with weight decay.
-module(main).
-export([main/1]).

-define(RATE, 0.01).
-define(DECAY, 0.0001).
-define(EPOCHS, 1000).
-define(BATCH_SIZE, 10).
-define(REPORT_EVERY, 200).
-define(MODULUS, 2147483647).
-define(STATES, [<<"michigan">>, <<"nebraska">>, <<"oklahoma">>]).
-define(POLITICS, [<<"conservative">>, <<"moderate">>, <<"liberal">>]).
-define(INPUTS, [<<"age">>] ++ ?STATES ++ [<<"income">>] ++ ?POLITICS).

-record(model, {weights, bias}).

%% Knuth's subtractive generator, seeded as .NET's Random(0): a table and two places in it.
generator() ->
    Seeded = seed(1, 161803398, 1, #{55 => 161803398}),
    Mix = fun(I, Table) -> subtract(I, 1 + (I + 30) rem 55, Table) end,
    {lists:foldl(Mix, Seeded, [I || _ <- lists:seq(1, 4), I <- lists:seq(1, 55)]), 0, 21}.

seed(55, _, _, Table) -> Table;
seed(I, A, B, Table) -> seed(I + 1, B, wrap(A - B), Table#{21 * I rem 55 => B}).

subtract(I, J, Table) ->
    Table#{I := wrap(map_get(I, Table) - map_get(J, Table))}.

wrap(N) when N < 0 -> N + ?MODULUS;
wrap(N) -> N.

draw({Table, First, Second}) ->
    {I, J} = {First rem 55 + 1, Second rem 55 + 1},
    Next = subtract(I, J, Table),
    {map_get(I, Next) / ?MODULUS, {Next, I, J}}.

fail(Message) ->
    io:put_chars(standard_error, [Message, $\n]),
    halt(1).

indicator(true) -> 1.0;
indicator(false) -> 0.0.

encode(Age, State, Income, Politics) ->
    [Age / 100 | [indicator(Name =:= State) || Name <- ?STATES]] ++
        [Income / 100000 | [indicator(Name =:= Politics) || Name <- ?POLITICS]].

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
read_people(Path) ->
    Names = [<<"split">>, <<"sex">>, <<"age">>, <<"state">>, <<"income">>, <<"politics">>],
    People = [
        {Split, {encode(number(Age), State, number(Income), Politics), indicator(Sex =:= <<"F">>)}}
     || [Split, Sex, Age, State, Income, Politics] <- read_columns(Path, Names)
    ],
    {[Row || {<<"train">>, Row} <- People], [Row || {<<"test">>, Row} <- People]}.

%% math:exp raises on overflow, so it only ever sees a number at or below zero.
sigmoid(Z) when Z >= 0 ->
    1 / (1 + math:exp(-Z));
sigmoid(Z) ->
    Small = math:exp(Z),
    Small / (1 + Small).

dot([W | Ws], [X | Xs], Sum) -> dot(Ws, Xs, Sum + W * X);
dot([], [], Sum) -> Sum.

probability(#model{weights = Weights, bias = Bias}, X) ->
    sigmoid(dot(Weights, X, 0.0) + Bias).

shuffle(Order, Generator) ->
    N = length(Order),
    Swap = fun(I, {Rows, Before}) ->
        {U, After} = draw(Before),
        J = I + trunc(U * (N - I)),
        {array:get(J, Rows), {array:set(J, array:get(I, Rows), Rows), After}}
    end,
    Start = {array:from_list(Order), Generator},
    {Shuffled, {_, Next}} = lists:mapfoldl(Swap, Start, lists:seq(0, N - 1)),
    {Shuffled, Next}.

batches([]) ->
    [];
batches(Rows) ->
    Batch = lists:sublist(Rows, ?BATCH_SIZE),
    [Batch | batches(lists:nthtail(length(Batch), Rows))].

add_scaled(#model{weights = Weights, bias = Bias}, Factor, #model{weights = Xs, bias = B}) ->
    Sums = lists:zipwith(fun(W, X) -> W + Factor * X end, Weights, Xs),
    #model{weights = Sums, bias = Bias + Factor * B}.

step(Batch, Model) ->
    AddRow = fun({X, Y}, Sum) ->
        add_scaled(Sum, probability(Model, X) - Y, #model{weights = X, bias = 1.0})
    end,
    Zero = #model{weights = [0.0 || _ <- ?INPUTS], bias = 0.0},
    add_scaled(Model, -?RATE, lists:foldl(AddRow, Zero, Batch)).

mean_squared_error(Model, Examples) ->
    lists:sum([math:pow(probability(Model, X) - Y, 2) || {X, Y} <- Examples]) / length(Examples).

%% The trained model, and the loss by epoch.
fit(Train) ->
    Draws = lists:seq(0, length(?INPUTS)),
    {Us, Generator} = lists:mapfoldl(fun(_, G) -> draw(G) end, generator(), Draws),
    {Weights, [Bias]} = lists:split(length(?INPUTS), [0.02 * U - 0.01 || U <- Us]),
    fit(0, #model{weights = Weights, bias = Bias}, Train, Generator, []).

fit(?EPOCHS, Model, _, _, Losses) ->
    {Model, Losses};
fit(Epoch, Model, Order, Generator, Losses) ->
    {Shuffled, Next} = shuffle(Order, Generator),
    Moved = lists:foldl(fun step/2, Model, batches(Shuffled)),
    Decayed = Moved#model{weights = [W * (1 - ?DECAY) || W <- Moved#model.weights]},
    Loss = [{Epoch, mean_squared_error(Decayed, Order)} || Epoch rem ?REPORT_EVERY =:= 0],
    fit(Epoch + 1, Decayed, Shuffled, Next, Losses ++ Loss).

%% True negatives, false positives, false negatives and true positives.
confusion(Model, Examples) ->
    Classes = [{Y == 1, probability(Model, X) >= 0.5} || {X, Y} <- Examples],
    Count = fun(Pair) -> length([Each || Each <- Classes, Each =:= Pair]) end,
    {Count({false, false}), Count({false, true}), Count({true, false}), Count({true, true})}.

ratio(_, Whole) when Whole == 0 -> 0.0;
ratio(Part, Whole) -> Part / Whole.

accuracy({TN, FP, FN, TP}) ->
    ratio(TN + TP, TN + FP + FN + TP).

print(Name, Value) ->
    io:format("~s ~w~n", [Name, Value]).

main([Path]) ->
    {Train, Test} = read_people(Path),

    {Model, Losses} = fit(Train),
    {TN, FP, FN, TP} = Counts = confusion(Model, Test),
    Precision = ratio(TP, TP + FP),
    Recall = ratio(TP, TP + FN),

    print(train_count, length(Train)),
    print(test_count, length(Test)),
    [print(["loss_epoch_", integer_to_list(Epoch)], Loss) || {Epoch, Loss} <- Losses],
    [print(["weight_", Name], W) || {Name, W} <- lists:zip(?INPUTS, Model#model.weights)],
    print(bias, Model#model.bias),
    print(train_accuracy, accuracy(confusion(Model, Train))),
    print(test_accuracy, accuracy(Counts)),
    print(true_negative, TN),
    print(false_positive, FP),
    print(false_negative, FN),
    print(true_positive, TP),
    print(precision, Precision),
    print(recall, Recall),
    print(f1, ratio(2 * Precision * Recall, Precision + Recall)),
    print(probability, probability(Model, encode(33, <<"nebraska">>, 50000, <<"conservative">>)));
main(_) ->
    fail("usage: erl -noinput -run main main FILE -run erlang halt").
