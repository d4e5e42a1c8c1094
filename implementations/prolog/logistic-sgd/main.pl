% Logistic regression by mini-batch descent with weight decay.

:- use_module(library(csv)).
:- initialization(main, main).

rate(0.01).
decay(0.0001).
epochs(1000).
batch_size(10).
report_every(200).
modulus(2147483647).
inputs([age, michigan, nebraska, oklahoma, income, conservative, moderate, liberal]).

%   Knuth's subtractive generator, seeded as .NET's Random(0). Each number is the difference of
%   two earlier ones, so the state is three places in one open list: those two, and its end.
generator(Generator) :-
    extend([161803398, 1], 1, 53, Terms),
    % 21 is its own inverse modulo 55, so this undoes the method's t[21 i mod 55].
    findall(T, (between(1, 55, I), J is 21 * I mod 55, nth0(J, [161803398, 1|Terms], T)), Table),
    extend(Table, 31, 220, Stirred),
    length(Last, 55),
    once(append(_, Last, Stirred)),
    lagged(Last, 21, Generator).

lagged(Table, Gap, lagged(First, Second, End)) :-
    append(Table, End, First),
    length(Skipped, Gap),
    append(Skipped, Second, First).

extend(Table, Gap, Count, Numbers) :-
    lagged(Table, Gap, Generator),
    length(Numbers, Count),
    foldl(next, Numbers, Generator, _).

next(R, lagged([A|First], [B|Second], [R|End]), lagged(First, Second, End)) :-
    modulus(M),
    R is (A - B) mod M.

draw(U, Generator0, Generator) :-
    next(R, Generator0, Generator),
    modulus(M),
    U is R / M.

state(michigan, [1, 0, 0]).
state(nebraska, [0, 1, 0]).
state(oklahoma, [0, 0, 1]).

politics(conservative, [1, 0, 0]).
politics(moderate,     [0, 1, 0]).
politics(liberal,      [0, 0, 1]).

class('M', 0).
class('F', 1).

encode(Age, State, Income, Politics, X) :-
    ScaledAge is Age / 100,
    state(State, States),
    ScaledIncome is Income / 100000,
    politics(Politics, Leanings),
    append([ScaledAge|States], [ScaledIncome|Leanings], X).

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

read_people(Path, Train, Test) :-
    read_rows(Path, Rows),
    partition(in_training, Rows, TrainRows, TestRows),
    maplist(example, TrainRows, Train),
    maplist(example, TestRows, Test).

example(Row, X-Y) :-
    maplist(field(Row), [sex, state, politics], [Sex, State, Politics]),
    maplist(number_field(Row), [age, income], [Age, Income]),
    encode(Age, State, Income, Politics, X),
    class(Sex, Y).

%   exp/1 throws on overflow, so it only ever sees a number at or below zero.
sigmoid(Z, P) :-
    Small is exp(-abs(Z)),
    (   Z >= 0
    ->  P is 1 / (1 + Small)
    ;   P is Small / (1 + Small)
    ).

dot([], [], Sum, Sum).
dot([A|As], [B|Bs], Sum0, Sum) :-
    Sum1 is Sum0 + A * B,
    dot(As, Bs, Sum1, Sum).

probability(model(Weights, Bias), X, P) :-
    dot(Weights, X, 0.0, Sum),
    Z is Sum + Bias,
    sigmoid(Z, P).

error(Model, X-Y, Error) :-
    probability(Model, X, P),
    Error is P - Y.

%   The rows become the arguments of a private term, where each is reached in constant time.
shuffle(Order0, Order, Generator0, Generator) :-
    Rows =.. [rows|Order0],
    length(Order0, N),
    numlist(1, N, Places),
    foldl(pick(Rows, N), Places, Order, Generator0, Generator).

%   Entry I is final once it is swapped, so only entry J has to be written back.
pick(Rows, N, I, Picked, Generator0, Generator) :-
    draw(U, Generator0, Generator),
    J is I + floor(U * (N - I + 1)),
    arg(I, Rows, Displaced),
    arg(J, Rows, Picked),
    setarg(J, Rows, Displaced).

batches(Order, Batches) :-
    batch_size(Size),
    length(Batch, Size),
    (   append(Batch, [Next|Rest], Order)
    ->  Batches = [Batch|More],
        batches([Next|Rest], More)
    ;   Batches = [Order]
    ).

%   Every error comes from the old model, so the rows can move the weights one after another.
step(Batch, Model0, Model) :-
    maplist(error(Model0), Batch, Errors),
    foldl(move, Batch, Errors, Model0, Model).

move(X-_, Error, model(Weights0, Bias0), model(Weights, Bias)) :-
    rate(Rate),
    Factor is -Rate * Error,
    add_scaled(Weights0, Factor, X, Weights),
    Bias is Bias0 + Factor.

add_scaled([], _, [], []).
add_scaled([A|As], Factor, [B|Bs], [Sum|Sums]) :-
    Sum is A + Factor * B,
    add_scaled(As, Factor, Bs, Sums).

shrink(Weight0, Weight) :-
    decay(Decay),
    Weight is Weight0 * (1 - Decay).

epoch(Model, at(Model0, Order0, Generator0), at(Model, Order, Generator)) :-
    shuffle(Order0, Order, Generator0, Generator),
    batches(Order, Batches),
    foldl(step, Batches, Model0, model(Moved, Bias)),
    maplist(shrink, Moved, Weights),
    Model = model(Weights, Bias).

mean_squared_error(Model, Examples, Loss) :-
    maplist(error(Model), Examples, Errors),
    dot(Errors, Errors, 0.0, Squares),
    length(Examples, N),
    Loss is Squares / N.

small(Weight, Generator0, Generator) :-
    draw(U, Generator0, Generator),
    Weight is 0.02 * U - 0.01.

%   Model is the trained model, and Losses a list of Epoch-Loss pairs.
fit(Train, Model, Losses) :-
    inputs(Inputs),
    same_length(Inputs, Weights),
    generator(Generator0),
    foldl(small, Weights, Generator0, Generator1),
    small(Bias, Generator1, Generator),
    epochs(Epochs),
    length(Models, Epochs),
    foldl(epoch, Models, at(model(Weights, Bias), Train, Generator), at(Model, _, _)),
    report_every(Every),
    findall(Epoch-Loss,
            ( nth0(Epoch, Models, Reported),
              Epoch mod Every =:= 0,
              mean_squared_error(Reported, Train, Loss)
            ),
            Losses).

predicted(Model, X, Class) :-
    probability(Model, X, P),
    (   P >= 0.5
    ->  Class = 1
    ;   Class = 0
    ).

confusion(Model, Examples, [TN, FP, FN, TP]) :-
    maplist(count(Model, Examples), [0-0, 0-1, 1-0, 1-1], [TN, FP, FN, TP]).

count(Model, Examples, Actual-Predicted, Count) :-
    aggregate_all(count, (member(X-Actual, Examples), predicted(Model, X, Predicted)), Count).

ratio(Part, Whole, Ratio) :-
    (   Whole =:= 0
    ->  Ratio = 0.0
    ;   Ratio is Part / Whole
    ).

accuracy(Model, Examples, Accuracy) :-
    confusion(Model, Examples, [TN, FP, FN, TP]),
    ratio(TN + TP, TN + FP + FN + TP, Accuracy).

print_weight(Name, Weight) :-
    format("weight_~w ~15g~n", [Name, Weight]).

main([Path]) :-
    !,
    read_people(Path, Train, Test),
    length(Train, TrainCount),
    length(Test, TestCount),

    fit(Train, Model, Losses),
    Model = model(Weights, Bias),
    maplist(accuracy(Model), [Train, Test], [TrainAccuracy, TestAccuracy]),
    confusion(Model, Test, [TN, FP, FN, TP]),
    ratio(TP, TP + FP, Precision),
    ratio(TP, TP + FN, Recall),
    ratio(2 * Precision * Recall, Precision + Recall, F1),
    encode(33, nebraska, 50000, conservative, X),
    probability(Model, X, P),

    format("train_count ~d~n", [TrainCount]),
    format("test_count ~d~n", [TestCount]),
    forall(member(Epoch-Loss, Losses), format("loss_epoch_~d ~15g~n", [Epoch, Loss])),
    inputs(Inputs),
    maplist(print_weight, Inputs, Weights),
    format("bias ~15g~n", [Bias]),
    format("train_accuracy ~15g~n", [TrainAccuracy]),
    format("test_accuracy ~15g~n", [TestAccuracy]),
    format("true_negative ~d~n", [TN]),
    format("false_positive ~d~n", [FP]),
    format("false_negative ~d~n", [FN]),
    format("true_positive ~d~n", [TP]),
    format("precision ~15g~n", [Precision]),
    format("recall ~15g~n", [Recall]),
    format("f1 ~15g~n", [F1]),
    format("probability ~15g~n", [P]).
main(_) :-
    die("usage: main.pl FILE~n", []).
