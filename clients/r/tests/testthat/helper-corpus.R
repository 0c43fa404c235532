set.seed(1)
words <- c(paste0("w", letters), "na", "inf", "caf\u00e9")
text_names <- paste0(rep(c("austen", "bronte", "conrad"), each = 3), "_", c("one", "two", "three"))
author_weights <- replicate(3, runif(length(words), 0.2, 1))
tokens <- setNames(lapply(rep(1:3, each = 3), \(author) sample(words, 1500, TRUE, author_weights[, author])), text_names)
tokens <- tokens[sort(text_names)]
texts <- vapply(tokens, paste, "", collapse = " ")
counts <- t(vapply(tokens, \(text) c(table(factor(text, words))), integer(length(words))))
frequencies <- counts / rowSums(counts)
expected_delta <- dist(scale(frequencies), "manhattan") / length(words)

ignore_notices <- function(expression) suppressWarnings(expression, classes = "burrows_warning")

compute_delta <- function(corpus, ...) as.dist(distances(corpus, measure = "burrows", mfw = length(words), ...))

expect_delta <- function(actual) {
  expect_s3_class(actual, "dist")
  expect_equal(as.matrix(actual), as.matrix(expected_delta), tolerance = 1e-10)
}

write_corpus <- function() {
  directory <- tempfile()
  dir.create(directory)
  Map(writeLines, texts, file.path(directory, paste0(names(texts), ".txt")), useBytes = TRUE)
  directory
}

get_engine_process <- function() burrows:::get_engine()$process

wait_until <- function(is_done, timeout_seconds = 60) {
  deadline <- Sys.time() + timeout_seconds
  while (!is_done() && Sys.time() < deadline) Sys.sleep(0.02)
  is_done()
}
