library(burrows)

testthat::test_check("burrows")
