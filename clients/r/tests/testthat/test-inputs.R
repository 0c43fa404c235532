test_that("every form of texts gives R's own Delta", {
  directory <- write_corpus()
  expect_delta(compute_delta(directory))
  expect_delta(compute_delta(list.files(directory, full.names = TRUE)))
  expect_delta(compute_delta(texts))
  expect_delta(compute_delta(iconv(texts, "UTF-8", "latin1")))
  expect_delta(compute_delta(lapply(texts, charToRaw)))
  expect_delta(compute_delta(structure(tokens, class = "stylo.corpus")))
  expect_delta(compute_delta(lapply(texts, strwrap)))
  expect_delta(compute_delta(data.frame(name = names(texts), text = unname(texts))))
})

test_that("every form of table gives R's own Delta, and the authors", {
  sparse_counts <- Matrix::Matrix(counts, sparse = TRUE)
  stylo_table <- structure(100 * frequencies, class = c("stylo.data", "matrix"))
  tables <- list(counts, frequencies, as.table(counts), as.data.frame(counts), sparse_counts, stylo_table, count(texts))
  for (table in tables) {
    expect_delta(ignore_notices(compute_delta(table)))
    expect_equal(ignore_notices(cluster(table, mfw = 20))$author, sub("_.*", "", names(texts)))
  }
})

test_that("stylo's tables keep their column order and their unit", {
  stylo_table <- structure(100 * frequencies, class = c("stylo.data", "matrix"))
  actual <- as.dist(ignore_notices(distances(stylo_table, measure = "stylo:manhattan", mfw = 5)))
  expect_equal(c(actual), c(dist(100 * frequencies[, 1:5], "manhattan")), tolerance = 1e-10)
})

test_that("a distance function takes stylo's argument", {
  expect_delta(do.call(create_distance("burrows"), list(x = 100 * frequencies)))
  expect_delta(pairwise_distances(Matrix::Matrix(frequencies, sparse = TRUE), measure = "burrows"))
  actual <- pairwise_distances(frequencies[1:2, ], frequencies, measure = "burrows")
  expect_equal(actual, as.matrix(expected_delta)[1:2, ], tolerance = 1e-10)
})

test_that("options take word lists and data frames, and paths follow the working directory", {
  expect_contains(names(count(texts, words = I("na"))), "na")
  expect_false(any(c("wa", "wb") %in% names(count(texts, stopwords = c("wa", "wb")))))
  metadata <- data.frame(author = factor(rep(c("x", "y", "z"), 3)), year = c(NA, 1:8), row.names = names(texts))
  expect_equal(cluster(texts, metadata = metadata, mfw = 20)$author, as.character(metadata$author))
  previous_directory <- setwd(write_corpus())
  on.exit(setwd(previous_directory))
  expect_delta(compute_delta("."))
})

test_that("knn takes frames and matrices", {
  rows <- data.frame(size = c(1, 2, 8, 9), color = c("red", "red", "blue", "blue"), class = c("a", "a", "b", "b"))
  expect_equal(knn(rows, rows[c(4, 1), ])$predicted, c("b", "a"))
  expect_equal(knn(list(cbind(rows$size), rows$class), cbind(c(9, 1)))$predicted, c("b", "a"))
})

test_that("errors name the argument, and notices are warnings", {
  expect_equal(expect_error(count(texts, keep_case = "x"), class = "burrows_usage_error")$option, "keep_case")
  expect_error(count(texts, keep_c = TRUE), "keep_c", class = "burrows_usage_error")
  expect_error(count(texts, mfw = NA), "`mfw`", class = "burrows_usage_error")
  expect_error(count(c(a = "owl", b = NA)), "`corpus`: Text b", class = "burrows_usage_error")
  expect_error(distances(expected_delta), "precomputed", class = "burrows_usage_error")
  expect_error(count(tempfile()), class = "burrows_input_error")
  expect_warning(count(c(texts, conrad_empty = "")), "conrad_empty", class = "burrows_warning")
})

test_that("calls of the masked functions of base R still work", {
  expect_equal(sweep(counts, 1, rowSums(counts), "/"), frequencies)
  expect_equal(sweep(x = counts, MARGIN = 1, STATS = rowSums(counts), FUN = "/"), frequencies)
  expect_equal(tabulate(c(1, 3, 3), nbins = 4), c(1, 0, 2, 0))
  pdf(NULL)
  on.exit(dev.off())
  exponent <- 2
  expect_equal(curve(x^exponent, 0, 2, n = 3)$y, c(0, 1, 4))
})
