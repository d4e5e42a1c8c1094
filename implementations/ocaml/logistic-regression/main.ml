(* Logistic regression by full-batch gradient descent. *)

let rate = 0.5
let steps = 1000

type student = { hours : float; sleep : float; passed : float }
type example = { x : float list; y : float }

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
let read_students path =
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
    let student = { hours = number "hours"; sleep = number "sleep"; passed = number "passed" } in
    if field "split" = "train" then Either.Left student else Either.Right student
  in
  match read_rows (open_in path) with
  | header :: rows -> List.partition_map (parse header) rows
  | [] -> die (path ^ " is empty")
  | exception Sys_error reason -> die ("cannot read " ^ reason)

let count list = float (List.length list)
let sum_by f list = List.fold_left (fun total item -> total +. f item) 0. list

let standardise students train =
  let z_score feature =
    let mean = sum_by feature train /. count train in
    let squares = sum_by (fun s -> (feature s -. mean) ** 2.) train in
    let deviation = sqrt (squares /. (count train -. 1.)) in
    fun student -> (feature student -. mean) /. deviation
  in
  let hours = z_score (fun s -> s.hours) and sleep = z_score (fun s -> s.sleep) in
  List.map (fun s -> { x = [ 1.; hours s; sleep s ]; y = s.passed }) students

(* An exp that overflows is infinity, which gives the right answer, 0. *)
let sigmoid z = 1. /. (1. +. exp (-.z))
let score weights x = List.fold_left2 (fun total w v -> total +. (w *. v)) 0. weights x

let step weights train =
  let add gradient { x; y } =
    let error = sigmoid (score weights x) -. y in
    List.map2 (fun g v -> g +. (error *. v)) gradient x
  in
  let gradient = List.fold_left add [ 0.; 0.; 0. ] train and n = count train in
  List.map2 (fun w g -> w -. (rate *. g /. n)) weights gradient

let log_loss weights train =
  let loss { x; y } =
    let z = score weights x in
    Float.max z 0. -. (y *. z) +. log1p (exp (-.Float.abs z))
  in
  sum_by loss train /. count train

let fit train =
  let rec descend weights left =
    if left = 0 then weights else descend (step weights train) (left - 1)
  in
  descend [ 0.; 0.; 0. ] steps

let () =
  let path = match Sys.argv with [| _; path |] -> path | _ -> die "usage: main FILE" in
  let train_students, test_students = read_students path in
  let train = standardise train_students train_students in
  let test = standardise test_students train_students in

  let weights = fit train in
  let correct = List.filter (fun { x; y } -> (sigmoid (score weights x) >= 0.5) = (y = 1.)) test in

  let open Printf in
  printf "train_count %d\n" (List.length train);
  printf "test_count %d\n" (List.length test);
  List.iter2 (printf "%s %.15g\n") [ "intercept"; "weight_hours"; "weight_sleep" ] weights;
  printf "log_loss %.15g\n" (log_loss weights train);
  printf "correct %d\n" (List.length correct);
  printf "accuracy %.15g\n" (count correct /. count test)
