# Indexes and models. Each keeps the bytes of its file, so it can be serialized, and outlives the engine.

UPLOAD_COLLECTIONS <- c(index = "corpora", model = "models")

create_stored_file <- function(kind, response) {
  structure(
    list(kind = kind, content = read_file_field(response), upload = new.env(parent = emptyenv())),
    class = c(paste0("burrows_", kind), "burrows_file")
  )
}

print.burrows_file <- function(x, ...) {
  cat("<burrows ", x$kind, " of ", format(length(x$content), big.mark = ","), " bytes>\n", sep = "")
  invisible(x)
}

# A finalizer can run during a request, so it only records the route.
create_upload_finalizer <- function(engine, route) {
  force(engine)
  force(route)
  function(upload) engine$released_routes <- c(engine$released_routes, route)
}

# Returns the id of the file in the running engine, to which it is sent once.
get_upload_id <- function(file) {
  engine <- get_engine()
  upload <- file$upload
  if (!isTRUE(upload$route %in% engine$upload_routes)) {
    collection <- UPLOAD_COLLECTIONS[[file$kind]]
    upload$id <- check_response(decode_message(send_request(engine, "POST", collection, file$content)))$fields$id
    upload$route <- paste0(collection, "/", upload$id)
    engine$upload_routes <- c(engine$upload_routes, upload$route)
    reg.finalizer(upload, create_upload_finalizer(engine, upload$route))
  }
  upload$id
}

delete_released_uploads <- function(engine) {
  for (route in engine$released_routes) {
    engine$released_routes <- setdiff(engine$released_routes, route)
    engine$upload_routes <- setdiff(engine$upload_routes, route)
    send_request(engine, "DELETE", route)
  }
}
