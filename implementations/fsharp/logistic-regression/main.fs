/// Logistic regression by full-batch gradient descent.
module Main

open System
open System.Globalization
open System.IO

let rate = 0.5
let steps = 1000

type Student =
    { Hours: float
      Sleep: float
      Passed: float }

type Example = { X: float array; Y: float }

let fail (message: string) =
    eprintfn $"{message}"
    exit 1

let column header name =
    match Array.tryFindIndex ((=) name) header with
    | Some index -> index
    | None -> fail $"missing column %s{name}"

let number (text: string) =
    match Double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture) with
    | true, value when Double.IsFinite value -> value
    | _ -> fail $"not a number: {text}"

/// The training rows and the test rows.
let readStudents (path: string) =
    let lines =
        try
            File.ReadAllLines path
        with
        | :? IOException
        | :? UnauthorizedAccessException as e -> fail $"cannot read {path}: {e.Message}"

    let header = (Array.tryHead lines |> Option.defaultValue "").Split ','
    let hours = column header "hours"
    let sleep = column header "sleep"
    let passed = column header "passed"
    let split = column header "split"

    let cells (line: string) =
        match line.Split ',' with
        | row when row.Length = header.Length -> row
        | _ -> fail $"wrong number of cells: {line}"

    let student (row: string array) =
        { Hours = number row[hours]
          Sleep = number row[sleep]
          Passed = number row[passed] }

    let train, test =
        lines[1..] |> Array.map cells |> Array.partition (fun row -> row[split] = "train")

    Array.map student train, Array.map student test

/// A function that gives a student's z-score for one feature.
let zScore (train: Student array) (feature: Student -> float) =
    let mean = Array.averageBy feature train
    let squares = train |> Array.sumBy (fun student -> pown (feature student - mean) 2)
    let deviation = sqrt (squares / float (train.Length - 1))
    fun student -> (feature student - mean) / deviation

let standardise students train =
    let hours = zScore train _.Hours
    let sleep = zScore train _.Sleep

    [| for student in students ->
           { X = [| 1.0; hours student; sleep student |]
             Y = student.Passed } |]

// If exp overflows it gives infinity, and the quotient is rightly 0.
let sigmoid z = 1.0 / (1.0 + exp -z)

let score (weights: float array) (x: float array) =
    weights[0] * x[0] + weights[1] * x[1] + weights[2] * x[2]

let step weights (train: Example array) =
    let errors = train |> Array.map (fun row -> sigmoid (score weights row.X) - row.Y)

    let gradient j =
        Array.fold2 (fun sum error row -> sum + error * row.X[j]) 0.0 errors train

    weights |> Array.mapi (fun j w -> w - rate * gradient j / float train.Length)

let logLoss weights train =
    train
    |> Array.averageBy (fun row ->
        let z = score weights row.X
        max z 0.0 - row.Y * z + log (1.0 + exp -(abs z)))

[<EntryPoint>]
let main args =
    if args.Length <> 1 then
        fail "usage: dotnet main.dll FILE"

    let trainStudents, testStudents = readStudents args[0]
    let train = standardise trainStudents trainStudents
    let test = standardise testStudents trainStudents

    let weights = List.fold (fun w _ -> step w train) [| 0.0; 0.0; 0.0 |] [ 1..steps ]

    let isRight row =
        (sigmoid (score weights row.X) >= 0.5) = (row.Y = 1.0)

    let correct = test |> Array.filter isRight |> Array.length

    printfn "train_count %d" train.Length
    printfn "test_count %d" test.Length
    printfn "intercept %.15g" weights[0]
    printfn "weight_hours %.15g" weights[1]
    printfn "weight_sleep %.15g" weights[2]
    printfn "log_loss %.15g" (logLoss weights train)
    printfn "correct %d" correct
    printfn "accuracy %.15g" (float correct / float test.Length)
    0
