(* Logistic regression by mini-batch descent with weight decay. *)

let rate = 0.01
let decay = 0.0001
let epochs = 1000
let batch_size = 10
let report_every = 200
let modulus = 2147483647
let states = [ "michigan"; "nebraska"; "oklahoma" ]
let politics = [ "conservative"; "moderate"; "liberal" ]
let inputs = ("age" :: states) @ ("income" :: politics)

type example = { x : float list; y : float }
type model = { weights : float list; bias : float }
type counts = { tn : int; fp : int; fn : int; tp : int }

(* Knuth's subtractive generator, seeded as .NET's Random(0). Entry 0 is unused. *)
let generator () =
  let wrap n = if n < 0 then n + modulus else n in
  let table = Array.make 56 161803398 in
  let rec seed i a b =
    if i < 55 then (
      table.(21 * i mod 55) <- b;
      seed (i + 1) b (wrap (a - b)))
  in
  seed 1 table.(55) 1;
  for _ = 1 to 4 do
    for i = 1 to 55 do
      table.(i) <- wrap (table.(i) - table.(1 + ((i + 30) mod 55)))
    done
  done;
  let first = ref 0 and second = ref 21 in
  fun () ->
    first := (!first mod 55) + 1;
    second := (!second mod 55) + 1;
    table.(!first) <- wrap (table.(!first) - table.(!second));
    float table.(!first) /. float modulus

let encode age state income leaning =
  let one_hot value = List.map (fun name -> Bool.to_float (name = value)) in
  ((age /. 100.) :: one_hot state states) @ ((income /. 100000.) :: one_hot leaning politics)

let die message =
  prerr_endline message;
  exit 1

let rec read_rows channel =
  match input_line channel with
  | line -> String.split_on_char ',' line :: read_rows channel
  | exception End_of_file ->
      close_in channel;
      []

(* The training rows and the test rows. *)
let read_people path =
  let parse header row =
    if List.compare_lengths header row <> 0 then
      die ("wrong number of cells: " ^ String.concat "," row);
    let field name =
      try List.assoc name (List.combine header row)
      with Not_found -> die ("missing column " ^ name)
    in
    let number name =
      match float_of_string_opt (field name) with
      | Some value when Float.is_finite value -> value
      | Some _ | None -> die ("not a number: " ^ field name)
    in
    let x = encode (number "age") (field "state") (number "income") (field "politics") in
    let example = { x; y = Bool.to_float (field "sex" = "F") } in
    if field "split" = "train" then Either.Left example else Either.Right example
  in
  match read_rows (open_in path) with
  | header :: rows -> List.partition_map (parse header) rows
  | [] -> die (path ^ " is empty")
  | exception Sys_error reason -> die ("cannot read " ^ reason)

(* An exp that overflows is infinity, which gives the right answer, 0. *)
let sigmoid z = 1. /. (1. +. exp (-.z))

let probability { weights; bias } x =
  sigmoid (List.fold_left2 (fun total w v -> total +. (w *. v)) 0. weights x +. bias)

(* The swaps happen in a private array, so callers see only a fresh list. *)
let shuffle order draw =
  let rows = Array.of_list order in
  let n = Array.length rows in
  for i = 0 to n - 1 do
    let j = i + truncate (draw () *. float (n - i)) in
    let row = rows.(i) in
    rows.(i) <- rows.(j);
    rows.(j) <- row
  done;
  Array.to_list rows

let batches order =
  let rec cut size batch = function
    | [] -> [ List.rev batch ]
    | rest when size = batch_size -> List.rev batch :: cut 0 [] rest
    | row :: rest -> cut (size + 1) (row :: batch) rest
  in
  cut 0 [] order

let step model batch =
  let add (gradient, total) { x; y } =
    let error = probability model x -. y in
    (List.map2 (fun g v -> g +. (error *. v)) gradient x, total +. error)
  in
  let gradient, total = List.fold_left add (List.map (Fun.const 0.) inputs, 0.) batch in
  let move w g = w -. (rate *. g) in
  { weights = List.map2 move model.weights gradient; bias = move model.bias total }

let mean_squared_error model examples =
  let add total { x; y } = total +. ((probability model x -. y) ** 2.) in
  List.fold_left add 0. examples /. float (List.length examples)

(* The trained model, and the loss by epoch. *)
let fit train =
  let draw = generator () in
  let rec run epoch model order losses =
    if epoch = epochs then (model, List.rev losses)
    else
      let order = shuffle order draw in
      let model = List.fold_left step model (batches order) in
      let model = { model with weights = List.map (fun w -> w *. (1. -. decay)) model.weights } in
      let losses =
        if epoch mod report_every = 0 then (epoch, mean_squared_error model train) :: losses
        else losses
      in
      run (epoch + 1) model order losses
  in
  (* Separate lets fix the order of the draws, which the fields of a record would not. *)
  let small _ = (0.02 *. draw ()) -. 0.01 in
  let weights = List.init (List.length inputs) small in
  let bias = small () in
  run 0 { weights; bias } train []

let confusion model examples =
  let add counts { x; y } =
    match (y = 1., probability model x >= 0.5) with
    | false, false -> { counts with tn = counts.tn + 1 }
    | false, true -> { counts with fp = counts.fp + 1 }
    | true, false -> { counts with fn = counts.fn + 1 }
    | true, true -> { counts with tp = counts.tp + 1 }
  in
  List.fold_left add { tn = 0; fp = 0; fn = 0; tp = 0 } examples

let ratio part whole = if whole = 0. then 0. else part /. whole
let accuracy { tn; fp; fn; tp } = ratio (float (tn + tp)) (float (tn + fp + fn + tp))

let () =
  let path = match Sys.argv with [| _; path |] -> path | _ -> die "usage: main FILE" in
  let train, test = read_people path in

  let model, losses = fit train in
  let ({ tn; fp; fn; tp } as counts) = confusion model test in
  let precision = ratio (float tp) (float (tp + fp)) in
  let recall = ratio (float tp) (float (tp + fn)) in

  let open Printf in
  printf "train_count %d\n" (List.length train);
  printf "test_count %d\n" (List.length test);
  List.iter (fun (epoch, loss) -> printf "loss_epoch_%d %.15g\n" epoch loss) losses;
  List.iter2 (printf "weight_%s %.15g\n") inputs model.weights;
  printf "bias %.15g\n" model.bias;
  printf "train_accuracy %.15g\n" (accuracy (confusion model train));
  printf "test_accuracy %.15g\n" (accuracy counts);
  printf "true_negative %d\n" tn;
  printf "false_positive %d\n" fp;
  printf "false_negative %d\n" fn;
  printf "true_positive %d\n" tp;
  printf "precision %.15g\n" precision;
  printf "recall %.15g\n" recall;
  printf "f1 %.15g\n" (ratio (2. *. precision *. recall) (precision +. recall));
  printf "probability %.15g\n" (probability model (encode 33. "nebraska" 50000. "conservative"))
