# The result of an analysis: its table as a data frame, with the engine's response as an attribute.

# The column of a table that has the names of its rows.
ROW_NAME_HEADING <- "_text"
MAX_PRINTED_COLUMNS <- 12

create_result <- function(analysis, response) {
  table <- response$fields$table
  header <- unlist(table$header)
  decode_columns <- function(reference) {
    cells <- decode_value(reference, response)
    if (is.matrix(cells)) lapply(seq_len(ncol(cells)), \(column) cells[, column]) else list(cells)
  }
  columns <- stats::setNames(unlist(lapply(table$columns, decode_columns), recursive = FALSE), header)
  has_row_names <- header[1] == ROW_NAME_HEADING
  frame <- build_frame(if (has_row_names) columns[-1] else columns, length(columns[[1]]))
  if (has_row_names) rownames(frame) <- make.unique(as.character(columns[[1]]))
  # In an environment, the bytes stay out of the output of `str`.
  run <- list2env(list(analysis = analysis, bytes = response$bytes), parent = emptyenv())
  structure(frame, run = run, class = c("burrows_result", "data.frame"))
}

get_run <- function(x) {
  attr(x, "run", exact = TRUE) %||%
    throw_error("UsageError", "`x` must be the result of an analysis, and not a table derived from it.", option = "x")
}

# Calls an operation whose input is a result.
call_with_result <- function(route, x, options = list()) {
  run <- get_run(x)
  call_engine(route, c(list(analysis = run$analysis, response = mark_binary(run$bytes)), convert_arguments(options)))
}

render_result <- function(x, format, ...) read_file_field(call_with_result("render", x, list(format = format, ...)))

get_result <- function(x, simplify = TRUE) {
  response <- decode_message(get_run(x)$bytes)
  decode_value(response$fields$result, response, simplify)
}

get_notices <- function(x) vapply(decode_message(get_run(x)$bytes)$fields$notices, `[[`, "", "text")

list_figures <- function(x) {
  figures <- call_with_result("list-figures", x)$fields$figures
  keys <- c(name = "name", title = "title", caption = "caption")
  as.data.frame(lapply(keys, \(key) vapply(figures, \(figure) figure[[key]] %||% NA_character_, "")))
}

save_output <- function(x, path, format = tolower(tools::file_ext(path)), ...) {
  bytes <- if (inherits(x, "burrows_file")) x$content else render_result(x, format, ...)
  writeBin(bytes, path)
  invisible(path)
}

as.data.frame.burrows_result <- function(x, ...) as.data.frame(structure(x, run = NULL, class = "data.frame"), ...)

`[.burrows_result` <- function(x, ...) {
  subset <- NextMethod()
  if (inherits(subset, "burrows_result")) as.data.frame(subset) else subset
}

print.burrows_result <- function(x, n = 20, ...) {
  column_count <- if (ncol(x) > 2 * MAX_PRINTED_COLUMNS) MAX_PRINTED_COLUMNS else ncol(x)
  shown <- x[seq_len(min(n, nrow(x))), seq_len(column_count), drop = FALSE]
  print(shown, ...)
  if (any(dim(shown) < dim(x))) {
    cat(sprintf("# %d of %d rows, %d of %d columns.", nrow(shown), nrow(x), ncol(shown), ncol(x)))
    cat(" as.data.frame() prints all.\n")
  }
  invisible(x)
}

summary.burrows_result <- function(object, ...) {
  structure(convert_to_utf8(rawToChar(render_result(object, "table"))), class = "burrows_summary")
}

print.burrows_summary <- function(x, ...) {
  cat(x)
  invisible(x)
}

plot.burrows_result <- function(x, figure = NULL, ...) {
  image <- png::readPNG(render_result(x, "png", figure = figure, ...), native = TRUE)
  previous_parameters <- graphics::par(mar = rep(0, 4))
  on.exit(graphics::par(previous_parameters))
  graphics::plot.new()
  graphics::plot.window(c(0, ncol(image)), c(0, nrow(image)), xaxs = "i", yaxs = "i", asp = 1)
  graphics::rasterImage(image, 0, 0, ncol(image), nrow(image))
  invisible(x)
}

as.dist.burrows_result <- function(m, diag = FALSE, upper = FALSE) {
  if (get_run(m)$analysis != "distances") throw_error("UsageError", "`m` must be the result of `distances`.")
  measure <- decode_message(get_run(m)$bytes)$fields$result[["measure"]]
  structure(as.dist(as.matrix(m), diag, upper), method = measure, call = NULL)
}

as.hclust.burrows_result <- function(x, ...) {
  result <- get_result(x)
  merges <- result[["merges"]]
  if (is.null(merges)) throw_error("UsageError", "`x` must be the result of `cluster` with a hierarchical `method`.")
  # The engine numbers the texts from 0, and then the merges. R numbers the texts from -1, and the merges from 1.
  nodes <- cbind(merges$left, merges$right)
  text_count <- nrow(result$texts)
  tree <- list(
    merge = ifelse(nodes < text_count, -nodes - 1L, nodes - text_count + 1L),
    height = as.double(merges$height),
    order = result$order + 1L,
    labels = result$texts$name,
    method = result$method,
    call = match.call(),
    dist.method = result$measure
  )
  structure(tree, class = "hclust")
}
