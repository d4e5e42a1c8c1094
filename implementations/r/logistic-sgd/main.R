# Logistic regression by mini-batch descent with weight decay.

options(warn = 2)

RATE <- 0.01
DECAY <- 0.0001
EPOCHS <- 1000
BATCH_SIZE <- 10
REPORT_EVERY <- 200
MODULUS <- 2147483647
STATES <- c("michigan", "nebraska", "oklahoma")
POLITICS <- c("conservative", "moderate", "liberal")
INPUTS <- c("age", STATES, "income", POLITICS)

# Knuth's subtractive generator, seeded as .NET's Random(0): a function that gives `count` draws.
generator <- function() {
  table <- numeric(55)
  table[55] <- 161803398
  pair <- c(table[55], 1)
  for (i in 1:54) {
    table[(21 * i) %% 55] <- pair[2]
    pair <- c(pair[2], (pair[1] - pair[2]) %% MODULUS)
  }
  for (i in rep(1:55, times = 4)) table[i] <- (table[i] - table[1 + (i + 30) %% 55]) %% MODULUS

  # Kept oldest first, the table yields each new entry from those 55 and 34 places back.
  function(count) {
    r <- c(table, numeric(count))
    for (i in 55 + seq_len(count)) r[i] <- (r[i - 55] - r[i - 34]) %% MODULUS
    table <<- r[count + 1:55]
    r[-(1:55)] / MODULUS
  }
}

# One row of inputs for each person.
encode <- function(age, state, income, politics) {
  cbind(age / 100, outer(state, STATES, "=="), income / 100000, outer(politics, POLITICS, "=="))
}

numbers <- function(texts) {
  values <- suppressWarnings(as.numeric(texts))
  bad <- texts[!is.finite(values)]
  if (length(bad) > 0) stop("not a number: ", bad[1], call. = FALSE)
  values
}

# The training rows and the test rows.
read_people <- function(path) {
  if (file.access(path, mode = 4) != 0) stop("cannot read ", path, call. = FALSE)
  people <- read.csv(path, colClasses = "character", fill = FALSE)
  absent <- setdiff(c("sex", "age", "state", "income", "politics", "split"), names(people))
  if (length(absent) > 0) stop("missing column ", absent[1], call. = FALSE)
  lapply(split(people, people$split), \(rows) {
    x <- encode(numbers(rows$age), rows$state, numbers(rows$income), rows$politics)
    list(x = x, y = rows$sex == "F")
  })
}

sigmoid <- function(z) 1 / (1 + exp(-z))

probability <- function(model, x) sigmoid(drop(x %*% model$weights) + model$bias)

shuffle <- function(order, draw) {
  n <- length(order)
  partners <- 1:n + floor(draw(n) * n:1)
  for (i in 1:n) {
    held <- order[i]
    order[i] <- order[partners[i]]
    order[partners[i]] <- held
  }
  order
}

step <- function(model, x, y) {
  errors <- probability(model, x) - y
  list(
    weights = model$weights - RATE * drop(crossprod(x, errors)),
    bias = model$bias - RATE * sum(errors)
  )
}

mean_squared_error <- function(model, examples) {
  mean((probability(model, examples$x) - examples$y)^2)
}

# The trained model, and the losses named by epoch.
fit <- function(train) {
  draw <- generator()
  model <- list(weights = 0.02 * draw(length(INPUTS)) - 0.01, bias = 0.02 * draw(1) - 0.01)
  order <- seq_along(train$y)
  batches <- split(order, (order - 1) %/% BATCH_SIZE)
  losses <- numeric()
  for (epoch in seq_len(EPOCHS) - 1) {
    order <- shuffle(order, draw)
    for (batch in batches) {
      rows <- order[batch]
      model <- step(model, train$x[rows, , drop = FALSE], train$y[rows])
    }
    model$weights <- model$weights * (1 - DECAY)
    if (epoch %% REPORT_EVERY == 0) losses[as.character(epoch)] <- mean_squared_error(model, train)
  }
  list(model = model, losses = losses)
}

# Counts by actual and predicted class. The levels keep a class that never occurs in the table.
confusion <- function(model, examples) {
  as_sex <- \(female) factor(female, levels = c(FALSE, TRUE), labels = c("M", "F"))
  table(as_sex(examples$y), as_sex(probability(model, examples$x) >= 0.5))
}

ratio <- function(part, whole) if (whole == 0) 0 else part / whole

accuracy <- function(counts) ratio(sum(diag(counts)), sum(counts))

main <- function(args) {
  if (length(args) != 1) stop("usage: main.R FILE", call. = FALSE)
  people <- read_people(args)

  fitted <- fit(people$train)
  model <- fitted$model
  counts <- confusion(model, people$test)
  precision <- ratio(counts["F", "F"], sum(counts[, "F"]))
  recall <- ratio(counts["F", "F"], sum(counts["F", ]))

  writeLines(c(
    sprintf("train_count %d", nrow(people$train$x)),
    sprintf("test_count %d", nrow(people$test$x)),
    sprintf("loss_epoch_%s %.15g", names(fitted$losses), fitted$losses),
    sprintf("weight_%s %.15g", INPUTS, model$weights),
    sprintf("bias %.15g", model$bias),
    sprintf("train_accuracy %.15g", accuracy(confusion(model, people$train))),
    sprintf("test_accuracy %.15g", accuracy(counts)),
    sprintf("true_negative %d", counts["M", "M"]),
    sprintf("false_positive %d", counts["M", "F"]),
    sprintf("false_negative %d", counts["F", "M"]),
    sprintf("true_positive %d", counts["F", "F"]),
    sprintf("precision %.15g", precision),
    sprintf("recall %.15g", recall),
    sprintf("f1 %.15g", ratio(2 * precision * recall, precision + recall)),
    sprintf("probability %.15g", probability(model, encode(33, "nebraska", 50000, "conservative")))
  ))
}

main(commandArgs(trailingOnly = TRUE))
