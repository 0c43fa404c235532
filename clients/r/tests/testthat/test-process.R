# Returns the path of a module whose measure runs `statement` in the engine.
write_module <- function(statement) {
  path <- tempfile(fileext = ".mjs")
  writeLines(sprintf("export const measures = { probe: { metric() { %s; return 1; } } };", statement), path)
  path
}

test_that("the call after the engine was killed works, also with an index", {
  index <- tabulate(texts)
  expect_delta(compute_delta(index))
  directory <- dirname(burrows:::get_engine()$socket_path)
  get_engine_process()$kill()
  expect_delta(compute_delta(index))
  expect_false(dir.exists(directory))
})

test_that("killing the engine during a call gives an error", {
  module <- write_module('process.kill(process.pid, "SIGKILL")')
  expect_error(distances(texts, define = module, measure = "probe"), class = "burrows_engine_error")
  expect_delta(compute_delta(texts))
})

test_that("an interrupt ends a call, and the next one works", {
  module <- write_module(sprintf(
    'if (!globalThis.isSent) process.kill(%d, "SIGINT"); globalThis.isSent = true; for (;;);', Sys.getpid()
  ))
  outcome <- tryCatch(distances(texts, define = module, measure = "probe", threads = 1), interrupt = \(condition) "interrupt")
  expect_equal(outcome, "interrupt")
  expect_delta(compute_delta(texts))
})

test_that("forked workers have their own engines", {
  index <- tabulate(texts)
  expect_delta(compute_delta(index))
  parent_pid <- get_engine_process()$get_pid()
  outcomes <- parallel::mclapply(1:2, \(worker) list(compute_delta(index), get_engine_process()$get_pid()), mc.cores = 2)
  for (outcome in outcomes) {
    expect_delta(outcome[[1]])
    expect_false(outcome[[2]] == parent_pid)
  }
  expect_equal(get_engine_process()$get_pid(), parent_pid)
})

test_that("killing R leaves no engine behind", {
  code <- "engine <- burrows:::get_engine(); cat(engine$process$get_pid(), engine$socket_path, fill = 1); Sys.sleep(600)"
  parent <- processx::process$new(file.path(R.home("bin"), "Rscript"), c("-e", code), stdout = "|")
  lines <- character()
  expect_true(wait_until(\() length(lines <<- c(lines, trimws(parent$read_output_lines()))) == 2))
  expect_equal(format(file.mode(dirname(lines[2]))), "700")
  engine <- ps::ps_handle(as.integer(lines[1]))
  parent$kill(close_connections = FALSE)
  expect_true(wait_until(\() tryCatch(ps::ps_status(engine) == "zombie", no_such_process = \(error) TRUE)))
  expect_false(dir.exists(dirname(lines[2])))
})

test_that("a missing Node is an error that says what to install", {
  previous_node <- Sys.getenv("BURROWS_NODE", "node")
  on.exit(Sys.setenv(BURROWS_NODE = previous_node))
  Sys.setenv(BURROWS_NODE = tempfile())
  expect_error(burrows:::find_node(), "needs Node 26", class = "burrows_engine_error")
})
