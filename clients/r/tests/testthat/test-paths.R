test_that("file names are paths even if none exists", {
  expect_error(count(c("missing/ann_one.txt", "missing/bob_two.txt")), "ann_one.txt")
})
