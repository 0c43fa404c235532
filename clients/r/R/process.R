# The engine process. Each R process starts its own on first use, and it exits with that process.

MIN_NODE_VERSION <- 26
START_TIMEOUT_MS <- 60000

state <- new.env()

# Returns the path of a recent Node: that of BURROWS_NODE, or else the one on the PATH.
find_node <- function() {
  node <- unname(Sys.which(Sys.getenv("BURROWS_NODE", "node")))
  version <- if (nzchar(node)) system2(node, "--version", stdout = TRUE)[1] else "none"
  if (!isTRUE(strtoi(sub("^v([0-9]+).*", "\\1", version)) >= MIN_NODE_VERSION)) {
    throw_error(
      "EngineError",
      "burrows needs Node ", MIN_NODE_VERSION, " or later, but found ", version, ". Install it from ",
      "https://nodejs.org, and add it to the PATH or set the environment variable BURROWS_NODE to its path."
    )
  }
  node
}

start_engine <- function() {
  # processx reads this as it loads. Without it, it replaces the SIGCHLD handler with which `mclapply` reaps its workers.
  Sys.setenv(PROCESSX_NOTIFY_OLD_SIGCHLD = "true")
  script <- system.file("engine/dist/private-server.cjs", package = "burrows", mustWork = TRUE)
  # With `cleanup`, the garbage collector of a forked process would kill its parent's engine.
  process <- processx::process$new(find_node(), c(script, "r"), stdin = "|", stdout = "|", stderr = "", cleanup = FALSE)
  engine <- list2env(list(process = process, owner_pid = Sys.getpid()))
  on.exit(if (length(engine$socket_path) == 0) process$kill())
  while (length(engine$socket_path) == 0) {
    if (!process$is_incomplete_output() || process$poll_io(START_TIMEOUT_MS)[["output"]] == "timeout") {
      throw_error("EngineError", "The engine did not start: see standard error.")
    }
    engine$socket_path <- process$read_output_lines(1)
  }
  engine
}

stop_engine <- function() {
  engine <- state$engine
  state$engine <- NULL
  if (is.null(engine)) {
    return(invisible())
  }
  # The engine exits once every process has closed its standard input, so a fork must close its copy too.
  close(engine$process$get_input_connection())
  if (engine$owner_pid == Sys.getpid()) {
    engine$process$kill()
    # A recursive `unlink` takes a socket for a directory, and fails.
    unlink(engine$socket_path)
    unlink(dirname(engine$socket_path), recursive = TRUE)
  }
}

# Returns the engine of this process, and starts it if it is not running.
get_engine <- function() {
  engine <- state$engine
  if (is.null(engine) || engine$owner_pid != Sys.getpid() || !engine$process$is_alive()) {
    stop_engine()
    state$engine <- start_engine()
  }
  state$engine
}

.onUnload <- function(library_path) stop_engine()

create_handle <- function(engine, method, body) {
  handle <- curl::new_handle(
    unix_socket_path = engine$socket_path, proxy = "", forbid_reuse = TRUE, low_speed_time = 0,
    customrequest = method, postfieldsize_large = length(body), postfields = body
  )
  # The working directory is NULL if it was deleted.
  directory <- curl::curl_escape(getwd() %||% "")
  curl::handle_setheaders(handle, "Content-Type" = "application/octet-stream", "Burrows-Directory" = directory)
}

# Returns the bytes of the response's last message. An interrupt closes the connection, which cancels the job.
send_request <- function(engine, method, route, body = raw(), on_progress = identity) {
  handle <- create_handle(engine, method, body)
  progress_prefix <- charToRaw('{"progress":')
  chunks <- list(raw())
  receive_chunk <- function(chunk) {
    # Progress lines precede the message, so the first chunk grows until it starts with something else.
    is_at_start <- function() {
      prefix_length <- min(length(chunks[[1]]), length(progress_prefix))
      identical(chunks[[1]][seq_len(prefix_length)], progress_prefix[seq_len(prefix_length)])
    }
    if (!is_at_start()) {
      return(chunks[[length(chunks) + 1]] <<- chunk)
    }
    chunks[[1]] <<- c(chunks[[1]], chunk)
    while (is_at_start() && length(line_length <- find_newline(chunks[[1]]))) {
      on_progress(parse_line(chunks[[1]], line_length)$progress)
      chunks[[1]] <<- chunks[[1]][-seq_len(line_length)]
    }
  }
  throw_engine_exit <- function(cause) {
    stop_engine()
    throw_error(
      "EngineError",
      "The engine exited during the call, perhaps for lack of memory. The next call starts another. (", cause, ")"
    )
  }
  withCallingHandlers(
    curl::curl_fetch_stream(paste0("http://localhost/v1/", route), receive_chunk, handle),
    # curl reports a failed connection as a warning with the cause, and then as an error without it.
    warning = \(condition) throw_engine_exit(conditionMessage(condition)),
    error = \(condition) throw_engine_exit(conditionMessage(condition))
  )
  unlist(chunks)
}
