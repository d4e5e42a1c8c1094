# Logistic regression by R's own glm, as an outside check on the descent.

options(warn = 2)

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
  data.frame(scale(students[FEATURES], means, deviations), passed = students$passed)
}

main <- function(args) {
  if (length(args) != 1) stop("usage: main.R FILE", call. = FALSE)
  students <- read_students(args)
  train <- standardise(students$train, students$train)
  test <- standardise(students$test, students$train)

  # By default glm stops with only eight or nine digits right.
  model <- glm(passed ~ hours + sleep, family = binomial, data = train, epsilon = 1e-12)
  correct <- sum((predict(model, test, type = "response") >= 0.5) == test$passed)

  writeLines(c(
    sprintf("train_count %d", nrow(train)),
    sprintf("test_count %d", nrow(test)),
    sprintf("intercept %.15g", coef(model)["(Intercept)"]),
    sprintf("weight_%s %.15g", FEATURES, coef(model)[FEATURES]),
    sprintf("log_loss %.15g", -logLik(model) / nrow(train)),
    sprintf("correct %d", correct),
    sprintf("accuracy %.15g", correct / nrow(test))
  ))
}

main(commandArgs(trailingOnly = TRUE))
