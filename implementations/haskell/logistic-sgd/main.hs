-- | Logistic regression by mini-batch descent with weight decay.
module Main (main) where

import Control.Monad (forM_, zipWithM_)
import Data.Array (elems)
import Data.Array.ST (newListArray, readArray, runSTArray, writeArray)
import Data.List (scanl', transpose)
import System.Environment (getArgs)
import System.Exit (die)
import System.IO.Error (catchIOError)
import Text.Printf (printf)
import Text.Read (readMaybe)

rate, decay :: Double
rate = 0.01
decay = 0.0001

epochs, batchSize, reportEvery, modulus :: Int
epochs = 1000
batchSize = 10
reportEvery = 200
modulus = 2147483647

states, politics, inputs :: [String]
states = ["michigan", "nebraska", "oklahoma"]
politics = ["conservative", "moderate", "liberal"]
inputs = ["age"] ++ states ++ ["income"] ++ politics

type Vector = [Double]

type Example = (Vector, Double)

-- | Computing the strict bias forces every earlier weight, so no chain of thunks builds up.
data Model = Model {weights :: Vector, bias :: !Double}

-- | True negatives, false positives, false negatives and true positives.
data Counts = Counts Int Int Int Int

-- | Knuth's subtractive generator, seeded as .NET's Random(0). Each number is the difference of
-- two earlier ones, so the table is a list defined in terms of itself.
draws :: [Double]
draws = [fromIntegral r / fromIntegral modulus | r <- drop 55 (extend 21 stirred)]
  where
    stirred = take 55 (drop (4 * 55) (extend 31 seeded))
    -- 21 is its own inverse modulo 55, so this undoes the method's t[21 i mod 55].
    seeded = [extend 1 [161803398, 1] !! (21 * i `mod` 55) | i <- [1 .. 55]]
    extend gap start = stream
      where
        stream = start ++ zipWith (\a b -> (a - b) `mod` modulus) stream (drop gap stream)

indicator :: Bool -> Double
indicator = fromIntegral . fromEnum

encode :: Double -> String -> Double -> String -> Vector
encode age state income leaning =
  [age / 100] ++ oneHot state states ++ [income / 100000] ++ oneHot leaning politics
  where
    oneHot value = map (indicator . (== value))

-- | A row's cells, each with the name of its column.
type Row = [(String, String)]

splitCells :: String -> [String]
splitCells line = case break (== ',') line of
  (cell, _comma : rest) -> cell : splitCells rest
  (cell, []) -> [cell]

readRows :: String -> Either String [Row]
readRows text = case lines text of
  [] -> Left "the file is empty"
  header : body -> traverse (readRow (splitCells header)) body

readRow :: [String] -> String -> Either String Row
readRow names line
  | length cells == length names = Right (zip names cells)
  | otherwise = Left ("wrong number of cells: " ++ line)
  where
    cells = splitCells line

field :: String -> Row -> Either String String
field name row = maybe (Left ("missing column " ++ name)) Right (lookup name row)

number :: String -> Row -> Either String Double
number name row = do
  text <- field name row
  case readMaybe text of
    Just value | not (isNaN value || isInfinite value) -> Right value
    _ -> Left ("not a number: " ++ text)

-- | The training rows and the test rows.
readPeople :: String -> Either String ([Example], [Example])
readPeople text = do
  rows <- readRows text
  splits <- traverse (field "split") rows
  examples <- traverse example rows
  let inSplit name = [e | (split, e) <- zip splits examples, split == name]
  pure (inSplit "train", inSplit "test")
  where
    example row = do
      sex <- field "sex" row
      age <- number "age" row
      state <- field "state" row
      income <- number "income" row
      leaning <- field "politics" row
      pure (encode age state income leaning, indicator (sex == "F"))

-- | An exp that overflows is Infinity, which gives the right answer, 0.
sigmoid :: Double -> Double
sigmoid z = 1 / (1 + exp (-z))

dot :: Vector -> Vector -> Double
dot a b = sum (zipWith (*) a b)

probability :: Model -> Vector -> Double
probability (Model w b) x = sigmoid (dot w x + b)

-- | The swaps happen in a private array, and runSTArray keeps the function pure.
shuffle :: [a] -> [Double] -> [a]
shuffle order us = elems $ runSTArray $ do
  rows <- newListArray (0, n - 1) order
  forM_ (zip [0 ..] us) $ \(i, u) -> do
    let j = i + floor (u * fromIntegral (n - i))
    row <- readArray rows i
    readArray rows j >>= writeArray rows i
    writeArray rows j row
  pure rows
  where
    n = length order

chunksOf :: Int -> [a] -> [[a]]
chunksOf _ [] = []
chunksOf size list = take size list : chunksOf size (drop size list)

step :: Model -> [Example] -> Model
step model@(Model w b) batch = Model moved (b - rate * sum errors)
  where
    errors = [probability model x - y | (x, y) <- batch]
    columns = transpose (map fst batch)
    moved = zipWith (\weight column -> weight - rate * dot errors column) w columns

meanSquaredError :: Model -> [Example] -> Double
meanSquaredError model examples =
  sum [(probability model x - y) ** 2 | (x, y) <- examples] / fromIntegral (length examples)

-- | The trained model, and the loss by epoch.
fit :: [Example] -> (Model, [(Int, Double)])
fit train = (last models, [(e, meanSquaredError (models !! e) train) | e <- reported])
  where
    size = length inputs
    start = [0.02 * u - 0.01 | u <- take (size + 1) draws]
    orders = drop 1 (scanl' shuffle train (chunksOf (length train) (drop (size + 1) draws)))
    models = drop 1 (scanl' epoch (Model (init start) (last start)) (take epochs orders))
    epoch model order = shrink (foldl step model (chunksOf batchSize order))
    shrink (Model w b) = Model (map (* (1 - decay)) w) b
    reported = [0, reportEvery .. epochs - 1]

confusion :: Model -> [Example] -> Counts
confusion model examples = Counts (count (0, 0)) (count (0, 1)) (count (1, 0)) (count (1, 1))
  where
    outcomes = [(y, indicator (probability model x >= 0.5)) | (x, y) <- examples]
    count outcome = length (filter (== outcome) outcomes)

ratio :: (Real a) => a -> a -> Double
ratio _ 0 = 0
ratio part whole = realToFrac part / realToFrac whole

accuracy :: Counts -> Double
accuracy (Counts tn fp fn tp) = ratio (tn + tp) (tn + fp + fn + tp)

main :: IO ()
main = do
  args <- getArgs
  text <- case args of
    [path] -> readFile path `catchIOError` \err -> die ("cannot read " ++ show err)
    _ -> die "usage: main FILE"
  (train, test) <- either die pure (readPeople text)

  let (model, losses) = fit train
      counts@(Counts tn fp fn tp) = confusion model test
      precision = ratio tp (tp + fp)
      recall = ratio tp (tp + fn)

  printf "train_count %d\n" (length train)
  printf "test_count %d\n" (length test)
  mapM_ (uncurry (printf "loss_epoch_%d %.14e\n")) losses
  zipWithM_ (printf "weight_%s %.14e\n") inputs (weights model)
  printf "bias %.14e\n" (bias model)
  printf "train_accuracy %.14e\n" (accuracy (confusion model train))
  printf "test_accuracy %.14e\n" (accuracy counts)
  printf "true_negative %d\n" tn
  printf "false_positive %d\n" fp
  printf "false_negative %d\n" fn
  printf "true_positive %d\n" tp
  printf "precision %.14e\n" precision
  printf "recall %.14e\n" recall
  printf "f1 %.14e\n" (ratio (2 * precision * recall) (precision + recall))
  printf "probability %.14e\n" (probability model (encode 33 "nebraska" 50000 "conservative"))
