# Three functions mask those of R itself, and pass on the calls that are meant for those.

count_unnamed_arguments <- function(...) ...length() - sum(nzchar(...names()))

is_masked_sweep_call <- function(corpus, ...) {
  count_unnamed_arguments(...) >= 2 || any(c("x", "MARGIN", "STATS") %in% ...names())
}

is_masked_curve_call <- function(corpus, ...) {
  count_unnamed_arguments(...) >= 2 || any(c("expr", "from", "to", "add", "xlim") %in% ...names())
}

is_masked_tabulate_call <- function(corpus, ...) {
  "bin" %in% ...names() || is.factor(corpus) || is.numeric(corpus) && !is.matrix(corpus)
}

# Evaluates `call` in `environment`, with the function that the expression `name` gives.
forward_call <- function(name, call, environment) {
  call[[1]] <- name
  eval(call, environment)
}
