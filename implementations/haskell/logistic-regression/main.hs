-- | Logistic regression by full-batch gradient descent.
module Main (main) where

import Control.DeepSeq (force)
import Control.Monad (zipWithM_)
import Data.List (iterate')
import Numeric (log1p)
import System.Environment (getArgs)
import System.Exit (die)
import System.IO.Error (catchIOError)
import Text.Printf (printf)
import Text.Read (readMaybe)

rate :: Double
rate = 0.5

steps :: Int
steps = 1000

data Student = Student {hours, sleep, passed :: Double}

type Vector = [Double]

type Example = (Vector, Double)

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
readStudents :: String -> Either String ([Student], [Student])
readStudents text = do
  rows <- readRows text
  splits <- traverse (field "split") rows
  students <- traverse student rows
  let inSplit name = [s | (split, s) <- zip splits students, split == name]
  pure (inSplit "train", inSplit "test")
  where
    student row = Student <$> number "hours" row <*> number "sleep" row <*> number "passed" row

count :: [a] -> Double
count = fromIntegral . length

mean :: [Double] -> Double
mean values = sum values / count values

standardise :: [Student] -> [Student] -> [Example]
standardise students train = [([1, zHours s, zSleep s], passed s) | s <- students]
  where
    (zHours, zSleep) = (zScore hours, zScore sleep)
    zScore feature = \student -> (feature student - centre) / deviation
      where
        centre = mean (map feature train)
        deviation = sqrt (sum [(feature s - centre) ** 2 | s <- train] / (count train - 1))

-- | An exp that overflows is Infinity, which gives the right answer, 0.
sigmoid :: Double -> Double
sigmoid z = 1 / (1 + exp (-z))

score :: Vector -> Vector -> Double
score weights x = sum (zipWith (*) weights x)

step :: [Example] -> Vector -> Vector
step train weights = zipWith (\w g -> w - rate * g / count train) weights gradient
  where
    gradient = foldl add [0, 0, 0] train
    add total (x, y) = force (zipWith (\g v -> g + err * v) total x)
      where
        err = sigmoid (score weights x) - y

logLoss :: Vector -> [Example] -> Double
logLoss weights train = mean [loss (score weights x) y | (x, y) <- train]
  where
    loss z y = max z 0 - y * z + log1p (exp (-abs z))

main :: IO ()
main = do
  args <- getArgs
  text <- case args of
    [path] -> readFile path `catchIOError` \err -> die ("cannot read " ++ show err)
    _ -> die "usage: main FILE"
  (trainStudents, testStudents) <- either die pure (readStudents text)

  let train = standardise trainStudents trainStudents
      test = standardise testStudents trainStudents
      weights = iterate' (force . step train) [0, 0, 0] !! steps
      correct = [x | (x, y) <- test, (sigmoid (score weights x) >= 0.5) == (y == 1)]

  printf "train_count %d\n" (length train)
  printf "test_count %d\n" (length test)
  zipWithM_ (printf "%s %.14e\n") ["intercept", "weight_hours", "weight_sleep"] weights
  printf "log_loss %.14e\n" (logLoss weights train)
  printf "correct %d\n" (length correct)
  printf "accuracy %.14e\n" (count correct / count test)
