-- | Logistic regression by full-batch gradient descent.
module Main (main) where

import Control.DeepSeq (force)
import Control.Monad (zipWithM_)
import Data.List (iterate', partition)
import Numeric (log1p)
import System.Environment (getArgs)
import System.Exit (die)
import System.IO.Error (catchIOError)
import Text.Printf (printf)

rate :: Double
rate = 0.5

steps :: Int
steps = 1000

data Student = Student {hours, sleep, passed :: Double}

type Vector = [Double]

type Example = (Vector, Double)

-- | The training rows and the test rows.
readStudents :: String -> Either String ([Student], [Student])
readStudents text = do
  rows <- traverse parse [zip header row | header : body <- [table], row <- body]
  let (train, test) = partition ((== "train") . fst) rows
  pure (map snd train, map snd test)
  where
    table = [words [if c == ',' then ' ' else c | c <- line] | line <- lines text]
    parse row = do
      let field name = maybe (Left ("missing column " ++ name)) Right (lookup name row)
          number name = read <$> field name
      student <- Student <$> number "hours" <*> number "sleep" <*> number "passed"
      split <- field "split"
      pure (split, student)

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
    [path] -> readFile path `catchIOError` \_ -> die ("cannot read " ++ path)
    _ -> die "usage: main FILE"
  (trainStudents, testStudents) <- either die pure (readStudents text)

  let train = standardise trainStudents trainStudents
      test = standardise testStudents trainStudents
      weights = iterate' (force . step train) [0, 0, 0] !! steps
      correct = [x | (x, y) <- test, (sigmoid (score weights x) >= 0.5) == (y == 1)]

  printf "train_count %d\n" (length train)
  printf "test_count %d\n" (length test)
  zipWithM_ (printf "%s %.6f\n") ["intercept", "weight_hours", "weight_sleep"] weights
  printf "log_loss %.6f\n" (logLoss weights train)
  printf "correct %d\n" (length correct)
  printf "accuracy %.6f\n" (count correct / count test)
