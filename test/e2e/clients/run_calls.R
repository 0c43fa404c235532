# Runs the calls of support.js, which are on standard input, and prints their outcomes.
library(burrows, warn.conflicts = FALSE)

run_call <- function(call) {
  analysis <- getExportedValue("burrows", call$functionName)
  outcome <- list(parameters = I(setdiff(names(formals(analysis)), "...")))
  value <- do.call(analysis, c(call$paths, lapply(call$keywords, unlist)))
  if (inherits(value, "burrows_model")) {
    save_output(value, call$modelPath)
    return(outcome)
  }
  columns <- c(if (is.character(attr(value, "row.names"))) list(`_text` = rownames(value)), as.list(value))
  rows <- .mapply(list, unname(columns), NULL)
  c(outcome, list(result = get_result(value, simplify = FALSE), header = I(names(columns)), rows = rows))
}

outcomes <- lapply(jsonlite::parse_json(file("stdin")), run_call)
cat(jsonlite::toJSON(outcomes, auto_unbox = TRUE, digits = I(17), null = "null", na = "null"))
