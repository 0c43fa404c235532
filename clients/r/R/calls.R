# Calls the engine, and converts its progress to a bar, its notices to warnings and its errors to conditions.

ERROR_CLASSES <- c(
  UsageError = "burrows_usage_error",
  InputError = "burrows_input_error",
  LimitError = "burrows_limit_error",
  EngineError = "burrows_engine_error"
)
PROGRESS_BAR_WIDTH <- 20

# `type` is a name in ERROR_CLASSES, and `...` are the parts of the message.
throw_error <- function(type, ..., code = NULL, option = NULL) {
  stop(errorCondition(paste0(...), code = code, option = option, class = c(ERROR_CLASSES[[type]], "burrows_error")))
}

# Emits the response's notices, and throws its error if it has one.
check_response <- function(response) {
  fields <- response$fields
  for (notice in fields[["notices"]]) {
    if (!notice$isRoutine) warning(warningCondition(notice$text, class = "burrows_warning"))
  }
  if (!is.null(fields[["error"]])) {
    throw_error(fields[["type"]] %||% "EngineError", fields$error, code = fields$code, option = fields$option)
  }
  response
}

format_progress <- function(progress) {
  fraction <- min(progress$done / max(progress$total, 1), 1)
  bar <- strrep("=", fraction * PROGRESS_BAR_WIDTH)
  sprintf("%s [%-*s] %3.0f%%", progress$stage, PROGRESS_BAR_WIDTH, bar, 100 * fraction)
}

call_engine <- function(route, fields) {
  engine <- get_engine()
  # This precedes the evaluation of `fields`, so that no upload is deleted after they refer to it.
  delete_released_uploads(engine)
  body <- encode_message(fields)

  line_width <- 0
  replace_line <- function(text) {
    cat("\r", formatC(text, width = -line_width), "\r", sep = "", file = stderr())
    line_width <<- nchar(text)
  }
  clear_line <- function() if (line_width > 0) replace_line("")
  show_progress <- function(progress) {
    if (getOption("burrows.progress", interactive())) replace_line(format_progress(progress))
  }
  on.exit(clear_line())
  bytes <- send_request(get_engine(), "POST", route, body, show_progress)
  clear_line()
  check_response(decode_message(bytes))
}

# The generated functions call one of the following, by their type of return value.

request_table <- function(route, arguments, kinds) {
  create_result(route, call_engine(route, convert_arguments(arguments, kinds)))
}

request_index <- function(route, arguments, kinds) {
  create_stored_file("index", call_engine(route, convert_arguments(arguments, kinds)))
}

request_model <- function(route, arguments, kinds) {
  create_stored_file("model", call_engine(route, convert_arguments(arguments, kinds)))
}

request_matrix <- function(route, arguments, kinds) {
  response <- call_engine(route, convert_arguments(arguments, kinds))
  values <- decode_value(response$fields$matrix, response)
  rownames(values) <- rownames(arguments$matrix)
  if (is.null(arguments$references)) {
    return(structure(as.dist(values), method = arguments$measure, call = NULL))
  }
  colnames(values) <- rownames(arguments$references)
  values
}

create_distance <- function(measure = NULL, ...) {
  options <- list(measure = measure, ...)
  # stylo passes the table by the name `x`.
  function(x) do.call(pairwise_distances, c(list(x), options))
}

# The options follow `...`, so that R matches only their full names.
assert_no_extra_arguments <- function(...) {
  if (...length() == 0) {
    return(invisible())
  }
  name <- c(...names(), "")[1]
  if (!nzchar(name)) throw_error("UsageError", "Options must be named, as in `mfw = 500`.")
  throw_error("UsageError", "There is no option `", name, "`.", option = name)
}
