/// Logistic regression by mini-batch descent with weight decay.
module Main

open System
open System.Globalization
open System.IO

let rate = 0.01
let decay = 0.0001
let epochs = 1000
let batchSize = 10
let reportEvery = 200
let modulus = 2147483647
let states = [ "michigan"; "nebraska"; "oklahoma" ]
let leanings = [ "conservative"; "moderate"; "liberal" ]
let inputs = [ "age"; yield! states; "income"; yield! leanings ]

type Example = { X: float array; Y: float }
type Model = { Weights: float array; Bias: float }
type Confusion = { TN: int; FP: int; FN: int; TP: int }

let wrap n = if n < 0 then n + modulus else n

/// Knuth's subtractive generator, seeded as .NET's Random(0). Entry 0 is unused.
type Generator() =
    let table = Array.zeroCreate 56
    let mutable first = 0
    let mutable second = 21

    let rec seed i a b =
        if i <= 54 then
            table[21 * i % 55] <- b
            seed (i + 1) b (wrap (a - b))

    do
        table[55] <- 161803398
        seed 1 table[55] 1

        for _ in 1..4 do
            for i in 1..55 do
                table[i] <- wrap (table[i] - table[1 + (i + 30) % 55])

    member _.Draw() =
        first <- first % 55 + 1
        second <- second % 55 + 1
        table[first] <- wrap (table[first] - table[second])
        float table[first] / float modulus

let fail (message: string) =
    eprintfn $"{message}"
    exit 1

let indicator condition = if condition then 1.0 else 0.0

let encode age state income politics =
    [| yield age / 100.0
       for name in states -> indicator (name = state)
       yield income / 100000.0
       for name in leanings -> indicator (name = politics) |]

let column header name =
    match Array.tryFindIndex ((=) name) header with
    | Some index -> index
    | None -> fail $"missing column %s{name}"

let number (text: string) =
    match Double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture) with
    | true, value when Double.IsFinite value -> value
    | _ -> fail $"not a number: {text}"

/// The training rows and the test rows.
let readPeople (path: string) =
    let lines =
        try
            File.ReadAllLines path
        with
        | :? IOException
        | :? UnauthorizedAccessException as e -> fail $"cannot read {path}: {e.Message}"

    let header = (Array.tryHead lines |> Option.defaultValue "").Split ','
    let sex = column header "sex"
    let age = column header "age"
    let state = column header "state"
    let income = column header "income"
    let politics = column header "politics"
    let split = column header "split"

    let cells (line: string) =
        match line.Split ',' with
        | row when row.Length = header.Length -> row
        | _ -> fail $"wrong number of cells: {line}"

    let example (row: string array) =
        { X = encode (number row[age]) row[state] (number row[income]) row[politics]
          Y = indicator (row[sex] = "F") }

    let train, test =
        lines[1..] |> Array.map cells |> Array.partition (fun row -> row[split] = "train")

    Array.map example train, Array.map example test

// If exp overflows it gives infinity, and the quotient is rightly 0.
let sigmoid z = 1.0 / (1.0 + exp -z)

let probability model x =
    sigmoid (Array.fold2 (fun sum w input -> sum + w * input) 0.0 model.Weights x + model.Bias)

let shuffle (order: Example array) (generator: Generator) =
    for i in 0 .. order.Length - 1 do
        let j = i + int (generator.Draw() * float (order.Length - i))
        let swapped = order[i]
        order[i] <- order[j]
        order[j] <- swapped

let step model batch =
    let errors = batch |> Array.map (fun row -> probability model row.X - row.Y)

    let gradient j =
        Array.fold2 (fun sum error row -> sum + error * row.X[j]) 0.0 errors batch

    { Weights = model.Weights |> Array.mapi (fun j w -> w - rate * gradient j)
      Bias = model.Bias - rate * Array.sum errors }

let meanSquaredError model examples =
    examples |> Array.averageBy (fun row -> pown (probability model row.X - row.Y) 2)

/// The trained model, and the loss by epoch.
let fit train =
    let generator = Generator()
    let start _ = 0.02 * generator.Draw() - 0.01
    let weights = Array.init inputs.Length start
    let mutable model = { Weights = weights; Bias = start () }
    let order = Array.copy train
    let losses = ResizeArray()

    for epoch in 0 .. epochs - 1 do
        shuffle order generator
        let moved = order |> Array.chunkBySize batchSize |> Array.fold step model
        let decayed = moved.Weights |> Array.map (fun w -> w * (1.0 - decay))
        model <- { moved with Weights = decayed }

        if epoch % reportEvery = 0 then
            losses.Add((epoch, meanSquaredError model train))

    model, losses

let confusion model examples =
    let count actual predicted =
        examples
        |> Array.filter (fun row -> row.Y = actual && (probability model row.X >= 0.5) = predicted)
        |> Array.length

    { TN = count 0.0 false
      FP = count 0.0 true
      FN = count 1.0 false
      TP = count 1.0 true }

let inline ratio part whole =
    if float whole = 0.0 then 0.0 else float part / float whole

let accuracy c =
    ratio (c.TN + c.TP) (c.TN + c.FP + c.FN + c.TP)

[<EntryPoint>]
let main args =
    if args.Length <> 1 then
        fail "usage: dotnet main.dll FILE"

    let train, test = readPeople args[0]

    let model, losses = fit train
    let counts = confusion model test
    let precision = ratio counts.TP (counts.TP + counts.FP)
    let recall = ratio counts.TP (counts.TP + counts.FN)

    printfn "train_count %d" train.Length
    printfn "test_count %d" test.Length

    for epoch, loss in losses do
        printfn "loss_epoch_%d %.15g" epoch loss

    Seq.iter2 (printfn "weight_%s %.15g") inputs model.Weights
    printfn "bias %.15g" model.Bias
    printfn "train_accuracy %.15g" (accuracy (confusion model train))
    printfn "test_accuracy %.15g" (accuracy counts)
    printfn "true_negative %d" counts.TN
    printfn "false_positive %d" counts.FP
    printfn "false_negative %d" counts.FN
    printfn "true_positive %d" counts.TP
    printfn "precision %.15g" precision
    printfn "recall %.15g" recall
    printfn "f1 %.15g" (ratio (2.0 * precision * recall) (precision + recall))
    printfn "probability %.15g" (probability model (encode 33.0 "nebraska" 50000.0 "conservative"))
    0
