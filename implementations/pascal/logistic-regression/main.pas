// Logistic regression by full-batch gradient descent.
program LogisticRegression;

{$mode objfpc}{$longstrings on}

uses
  Math, StrUtils, SysUtils;

const
  Rate = 0.5;
  Steps = 1000;

type
  TFeature = (Hours, Sleep);
  TVector = array[0..2] of Double;

  TStudent = record
    Features: array[TFeature] of Double;
    Passed: Integer;
  end;
  TStudents = array of TStudent;

  TExample = record
    X: TVector;
    Y: Integer;
  end;
  TExamples = array of TExample;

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

procedure ReadStudents(const Path: string; out Train, Test: TStudents);
var
  Source: TextFile;
  Line: string;
  Header, Row: TStringArray;
  Student: TStudent;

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
    Student.Features[Hours] := Number(Field('hours'));
    Student.Features[Sleep] := Number(Field('sleep'));
    Student.Passed := Round(Number(Field('passed')));
    if Field('split') = 'train' then
      Insert(Student, Train, Length(Train))
    else
      Insert(Student, Test, Length(Test));
  end;
  CloseFile(Source);
end;

function Standardise(const Students, Train: TStudents): TExamples;
var
  Feature: TFeature;
  Sample: array of Double = nil;
  Centre, Spread: Float;
  I: Integer;
begin
  Result := nil;
  SetLength(Result, Length(Students));
  for I := 0 to High(Students) do
  begin
    Result[I].X[0] := 1;
    Result[I].Y := Students[I].Passed;
  end;
  SetLength(Sample, Length(Train));
  for Feature in TFeature do
  begin
    for I := 0 to High(Train) do
      Sample[I] := Train[I].Features[Feature];
    Centre := Mean(Sample);
    Spread := StdDev(Sample);
    for I := 0 to High(Students) do
      Result[I].X[1 + Ord(Feature)] := (Students[I].Features[Feature] - Centre) / Spread;
  end;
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

function Score(const Weights, X: TVector): Double;
begin
  Result := Weights[0] * X[0] + Weights[1] * X[1] + Weights[2] * X[2];
end;

procedure Step(var Weights: TVector; const Train: TExamples);
var
  Gradient: TVector = (0, 0, 0);
  Example: TExample;
  Error: Double;
  J: Integer;
begin
  for Example in Train do
  begin
    Error := Sigmoid(Score(Weights, Example.X)) - Example.Y;
    for J := 0 to High(Gradient) do
      Gradient[J] := Gradient[J] + Error * Example.X[J];
  end;
  for J := 0 to High(Weights) do
    Weights[J] := Weights[J] - Rate * Gradient[J] / Length(Train);
end;

function LogLoss(const Weights: TVector; const Train: TExamples): Double;
var
  Example: TExample;
  Z: Double;
  Total: Double = 0;
begin
  for Example in Train do
  begin
    Z := Score(Weights, Example.X);
    Total := Total + Max(Z, 0.0) - Example.Y * Z + LnXP1(Exp(-Abs(Z)));
  end;
  Result := Total / Length(Train);
end;

var
  TrainStudents, TestStudents: TStudents;
  Train, Test: TExamples;
  Example: TExample;
  Weights: TVector = (0, 0, 0);
  Correct: Integer = 0;
  I: Integer;
begin
  if ParamCount <> 1 then
    Die('usage: main FILE');
  ReadStudents(ParamStr(1), TrainStudents, TestStudents);
  Train := Standardise(TrainStudents, TrainStudents);
  Test := Standardise(TestStudents, TrainStudents);

  for I := 1 to Steps do
    Step(Weights, Train);
  for Example in Test do
    if Ord(Sigmoid(Score(Weights, Example.X)) >= 0.5) = Example.Y then
      Inc(Correct);

  WriteLn('train_count ', Length(Train));
  WriteLn('test_count ', Length(Test));
  WriteLn('intercept ', Weights[0]);
  WriteLn('weight_hours ', Weights[1]);
  WriteLn('weight_sleep ', Weights[2]);
  WriteLn('log_loss ', LogLoss(Weights, Train));
  WriteLn('correct ', Correct);
  WriteLn('accuracy ', Correct / Length(Test));
end.
