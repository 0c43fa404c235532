test_that("a dendrogram is that of hclust", {
  expected <- hclust(expected_delta, "average")
  for (clusters in list(cluster(texts, measure = "burrows", method = "average"), cluster(expected_delta, method = "average"))) {
    expect_equal(as.hclust(clusters)[c("merge", "height", "order", "labels")], expected[c("merge", "height", "order", "labels")])
  }
  expect_error(as.hclust(cluster(texts, method = "pam")), "hierarchical")
})

test_that("a result prints, plots and saves, also after serialization", {
  clusters <- unserialize(serialize(cluster(texts, mfw = 20), NULL))
  expect_output(print(clusters, n = 2), "2 of 9 rows")
  expect_output(print(summary(clusters)), "3 clusters")
  expect_match(get_notices(clusters), "9 texts", all = FALSE)
  expect_equal(get_result(clusters)$texts$cluster, clusters$cluster)
  expect_equal(class(clusters[1:2, ]), "data.frame")
  expect_equal(read.csv(save_output(clusters, tempfile(fileext = ".csv"))), as.data.frame(clusters), tolerance = 1e-5)

  path <- tempfile()
  pdf(path, compress = FALSE)
  plot(clusters, list_figures(clusters)$name[1], width = 80)
  dev.off()
  expect_match(readLines(path), "/Subtype /Image", all = FALSE, useBytes = TRUE)
})

test_that("indexes and models are saved, loaded and serialized", {
  index <- tabulate(texts)
  expect_delta(compute_delta(index))
  expect_delta(compute_delta(load_index(save_output(index, tempfile()))))
  copy <- unserialize(serialize(index, NULL))
  rm(index)
  gc()
  expect_delta(compute_delta(copy))

  is_unknown <- endsWith(names(texts), "two")
  model <- load_model(save_output(ignore_notices(train(texts[!is_unknown])), tempfile()))
  expect_equal(ignore_notices(attribute(model, texts[is_unknown]))$predicted, c("austen", "bronte", "conrad"))
})
