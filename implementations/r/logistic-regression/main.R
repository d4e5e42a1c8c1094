# Logistic regression by full-batch gradient descent.

options(warn = 2)

RATE <- 0.5
STEPS <- 1000
FEATURES <- c("hours", "sleep")

numbers <- function(texts) {
  values <- suppressWarnings(as.numeric(texts))
  bad <- texts[!is.finite(values)]
  if (length(bad) > 0) stop("not a number: ", bad[1], call. = FALSE)
  values
}

# The training rows and the test rows.
read_students <- function(path) {
  if (file.access(path, mode = 4) != 0) stop("cannot read ", path, call. = FALSE)
  students <- read.csv(path, colClasses = "character", fill = FALSE)
  absent <- setdiff(c(FEATURES, "passed", "split"), names(students))
  if (length(absent) > 0) stop("missing column ", absent[1], call. = FALSE)
  students[c(FEATURES, "passed")] <- lapply(students[c(FEATURES, "passed")], numbers)
  split(students, students$split)
}

standardise <- function(students, train) {
  means <- sapply(train[FEATURES], mean)
  deviations <- sapply(train[FEATURES], sd)
  list(x = cbind(1, scale(students[FEATURES], means, deviations)), y = students$passed)
}

sigmoid <- function(z) 1 / (1 + exp(-z))

score <- function(weights, x) drop(x %*% weights)

step <- function(weights, train) {
  errors <- sigmoid(score(weights, train$x)) - train$y
  weights - RATE * drop(crossprod(train$x, errors)) / length(errors)
}

log_loss <- function(weights, train) {
  z <- score(weights, train$x)
  mean(pmax(z, 0) - train$y * z + log1p(exp(-abs(z))))
}

main <- function(args) {
  if (length(args) != 1) stop("usage: main.R FILE", call. = FALSE)
  students <- read_students(args)
  train <- standardise(students$train, students$train)
  test <- standardise(students$test, students$train)

  weights <- c(0, 0, 0)
  for (i in seq_len(STEPS)) weights <- step(weights, train)
  correct <- sum((sigmoid(score(weights, test$x)) >= 0.5) == test$y)

  writeLines(c(
    sprintf("train_count %d", nrow(train$x)),
    sprintf("test_count %d", nrow(test$x)),
    sprintf("intercept %.15g", weights[1]),
    sprintf("weight_%s %.15g", FEATURES, weights[-1]),
    sprintf("log_loss %.15g", log_loss(weights, train)),
    sprintf("correct %d", correct),
    sprintf("accuracy %.15g", correct / nrow(test$x))
  ))
}

main(commandArgs(trailingOnly = TRUE))
