// Logistic regression by mini-batch descent with weight decay.
program LogisticSgd;

{$mode objfpc}{$longstrings on}{$modeswitch advancedrecords}

uses
  StrUtils, SysUtils;

const
  Rate = 0.01;
  Decay = 0.0001;
  Epochs = 1000;
  BatchSize = 10;
  ReportEvery = 200;
  Modulus = 2147483647;
  Inputs: array[0..7] of string = (
    'age', 'michigan', 'nebraska', 'oklahoma', 'income', 'conservative', 'moderate', 'liberal');

type
  TVector = array[0..High(Inputs)] of Double;
  TLosses = array[0..(Epochs - 1) div ReportEvery] of Double;
  TCounts = array[0..1, 0..1] of Integer;

  TExample = record
    X: TVector;
    Y: 0..1;
  end;
  TExamples = array of TExample;

  TModel = record
    Weights: TVector;
    Bias: Double;
  end;

  // Knuth's subtractive generator, seeded as .NET's Random(0).
  TGenerator = record
    Table: array[1..55] of Integer;
    First, Second: Integer;
    procedure Seed;
    function Draw: Double;
  end;

function Wrap(Value: Integer): Integer;
begin
  if Value < 0 then
    Result := Value + Modulus
  else
    Result := Value;
end;

procedure TGenerator.Seed;
var
  A: Integer = 161803398;
  B: Integer = 1;
  Pass, I: Integer;
begin
  Table[55] := A;
  for I := 1 to 54 do
  begin
    Table[21 * I mod 55] := B;
    B := Wrap(A - B);
    A := Table[21 * I mod 55];
  end;
  for Pass := 1 to 4 do
    for I := 1 to 55 do
      Table[I] := Wrap(Table[I] - Table[1 + (I + 30) mod 55]);
  First := 0;
  Second := 21;
end;

function TGenerator.Draw: Double;
begin
  First := First mod 55 + 1;
  Second := Second mod 55 + 1;
  Table[First] := Wrap(Table[First] - Table[Second]);
  Result := Table[First] / Modulus;
end;

function Encode(Age: Double; const State: string; Income: Double; const Politics: string): TVector;
begin
  Result := Default(TVector);
  Result[IndexStr('age', Inputs)] := Age / 100;
  Result[IndexStr(State, Inputs)] := 1;
  Result[IndexStr('income', Inputs)] := Income / 100000;
  Result[IndexStr(Politics, Inputs)] := 1;
end;

procedure Die(const Message: string);
begin
  WriteLn(StdErr, Message);
  Halt(1);
end;

// TryStrToFloat alone would also take NaN, Inf and a lone point.
function Number(const Text: string): Double;
begin
  if (PosSet(['0'..'9'], Text) = 0) or not TryStrToFloat(Text, Result) then
    Die('not a number: ' + Text);
end;

procedure ReadPeople(const Path: string; out Train, Test: TExamples);
var
  Source: TextFile;
  Line: string;
  Header, Row: TStringArray;
  Example: TExample;

  function Field(const Name: string): string;
  var
    Column: Integer;
  begin
    Column := IndexStr(Name, Header);
    if Column < 0 then
      Die('missing column ' + Name);
    Result := Row[Column];
  end;

begin
  Train := nil;
  Test := nil;
  AssignFile(Source, Path);
  try
    Reset(Source);
  except
    on Error: EInOutError do
      Die('cannot read ' + Path + ': ' + Error.Message);
  end;
  ReadLn(Source, Line);
  Header := Line.Split(',');
  while not Eof(Source) do
  begin
    ReadLn(Source, Line);
    Row := Line.Split(',');
    if Length(Row) <> Length(Header) then
      Die('wrong number of cells: ' + Line);
    Example.X := Encode(
      Number(Field('age')), Field('state'), Number(Field('income')), Field('politics'));
    Example.Y := Ord(Field('sex') = 'F');
    if Field('split') = 'train' then
      Insert(Example, Train, Length(Train))
    else
      Insert(Example, Test, Length(Test));
  end;
  CloseFile(Source);
end;

// An overflow raises an exception, so Exp only ever sees a number at or below zero.
function Sigmoid(Z: Double): Double;
var
  Small: Double;
begin
  Small := Exp(-Abs(Z));
  if Z >= 0 then
    Result := 1 / (1 + Small)
  else
    Result := Small / (1 + Small);
end;

function Probability(const Model: TModel; const X: TVector): Double;
var
  Total: Double = 0;
  J: Integer;
begin
  for J := 0 to High(X) do
    Total := Total + Model.Weights[J] * X[J];
  Result := Sigmoid(Total + Model.Bias);
end;

procedure Shuffle(var Order: TExamples; var Generator: TGenerator);
var
  Held: TExample;
  I, J: Integer;
begin
  for I := 0 to High(Order) do
  begin
    J := I + Trunc(Generator.Draw * (Length(Order) - I));
    Held := Order[I];
    Order[I] := Order[J];
    Order[J] := Held;
  end;
end;

procedure Step(var Model: TModel; const Batch: TExamples);
var
  Gradient: TModel;
  Example: TExample;
  Error: Double;
  J: Integer;
begin
  Gradient := Default(TModel);
  for Example in Batch do
  begin
    Error := Probability(Model, Example.X) - Example.Y;
    for J := 0 to High(Inputs) do
      Gradient.Weights[J] := Gradient.Weights[J] + Error * Example.X[J];
    Gradient.Bias := Gradient.Bias + Error;
  end;
  for J := 0 to High(Inputs) do
    Model.Weights[J] := Model.Weights[J] - Rate * Gradient.Weights[J];
  Model.Bias := Model.Bias - Rate * Gradient.Bias;
end;

function MeanSquaredError(const Model: TModel; const Examples: TExamples): Double;
var
  Example: TExample;
  Total: Double = 0;
begin
  for Example in Examples do
    Total := Total + Sqr(Probability(Model, Example.X) - Example.Y);
  Result := Total / Length(Examples);
end;

procedure Fit(const Train: TExamples; out Model: TModel; out Losses: TLosses);
var
  Generator: TGenerator;
  Order: TExamples;
  Epoch, Batch, J: Integer;
begin
  Generator.Seed;
  for J := 0 to High(Inputs) do
    Model.Weights[J] := 0.02 * Generator.Draw - 0.01;
  Model.Bias := 0.02 * Generator.Draw - 0.01;
  Order := Copy(Train);
  for Epoch := 0 to Epochs - 1 do
  begin
    Shuffle(Order, Generator);
    for Batch := 0 to High(Order) div BatchSize do
      Step(Model, Copy(Order, Batch * BatchSize, BatchSize));
    for J := 0 to High(Inputs) do
      Model.Weights[J] := Model.Weights[J] * (1 - Decay);
    if Epoch mod ReportEvery = 0 then
      Losses[Epoch div ReportEvery] := MeanSquaredError(Model, Train);
  end;
end;

// Counts by actual and predicted class.
function Confusion(const Model: TModel; const Examples: TExamples): TCounts;
var
  Example: TExample;
begin
  Result := Default(TCounts);
  for Example in Examples do
    Inc(Result[Example.Y, Ord(Probability(Model, Example.X) >= 0.5)]);
end;

function Ratio(Part, Whole: Double): Double;
begin
  if Whole = 0 then
    Result := 0
  else
    Result := Part / Whole;
end;

function Accuracy(const Counts: TCounts): Double;
var
  Right: Integer;
begin
  Right := Counts[0, 0] + Counts[1, 1];
  Result := Ratio(Right, Right + Counts[0, 1] + Counts[1, 0]);
end;

var
  Train, Test: TExamples;
  Model: TModel;
  Losses: TLosses;
  Counts: TCounts;
  Precision, Recall: Double;
  I: Integer;
begin
  if ParamCount <> 1 then
    Die('usage: main FILE');
  ReadPeople(ParamStr(1), Train, Test);

  Fit(Train, Model, Losses);
  Counts := Confusion(Model, Test);
  Precision := Ratio(Counts[1, 1], Counts[1, 1] + Counts[0, 1]);
  Recall := Ratio(Counts[1, 1], Counts[1, 1] + Counts[1, 0]);

  WriteLn('train_count ', Length(Train));
  WriteLn('test_count ', Length(Test));
  for I := 0 to High(Losses) do
    WriteLn('loss_epoch_', I * ReportEvery, ' ', Losses[I]);
  for I := 0 to High(Inputs) do
    WriteLn('weight_', Inputs[I], ' ', Model.Weights[I]);
  WriteLn('bias ', Model.Bias);
  WriteLn('train_accuracy ', Accuracy(Confusion(Model, Train)));
  WriteLn('test_accuracy ', Accuracy(Counts));
  WriteLn('true_negative ', Counts[0, 0]);
  WriteLn('false_positive ', Counts[0, 1]);
  WriteLn('false_negative ', Counts[1, 0]);
  WriteLn('true_positive ', Counts[1, 1]);
  WriteLn('precision ', Precision);
  WriteLn('recall ', Recall);
  WriteLn('f1 ', Ratio(2 * Precision * Recall, Precision + Recall));
  WriteLn('probability ', Probability(Model, Encode(33, 'nebraska', 50000, 'conservative')));
end.
