# A message is a line of JSON, and then the bytes of its arrays, which are little-endian and row-major.

ALIGNMENT_BYTES <- 8
ELEMENT_BYTES <- c(uint8 = 1, uint16 = 2, int32 = 4, uint32 = 4, float32 = 4, float64 = 8)

count_padding_bytes <- function(byte_count) -byte_count %% ALIGNMENT_BYTES

find_newline <- function(bytes) grepRaw("\n", bytes, fixed = TRUE)

# Marks as UTF-8 the strings that are, which R does not assume in the C locale, and converts the others.
convert_to_utf8 <- function(strings) {
  is_unmarked_utf8 <- Encoding(strings) %in% c("unknown", "bytes") & validUTF8(strings)
  if (any(is_unmarked_utf8)) Encoding(strings[is_unmarked_utf8]) <- "UTF-8"
  enc2utf8(strings)
}

# Marks a raw or numeric vector, or a numeric matrix, to be sent as bytes.
mark_binary <- function(values) structure(list(values), class = "burrows_binary")

encode_message <- function(fields) {
  chunks <- list()
  byte_count <- 0
  append_array <- function(values) {
    shape <- dim(values) %||% length(values)
    if (is.matrix(values)) values <- t(values)
    type <- if (is.raw(values)) "uint8" else if (is.integer(values) && !anyNA(values)) "int32" else "float64"
    bytes <- switch(type,
      uint8 = values,
      int32 = writeBin(as.integer(values), raw(), endian = "little"),
      float64 = writeBin(as.double(values), raw(), endian = "little")
    )
    reference <- list(`$array` = type, offset = byte_count, shape = I(shape))
    padding <- raw(count_padding_bytes(length(bytes)))
    chunks[length(chunks) + 1:2] <<- list(bytes, padding)
    byte_count <<- byte_count + length(bytes) + length(padding)
    reference
  }
  replace_arrays <- function(value) {
    if (inherits(value, "burrows_binary")) {
      return(append_array(value[[1]]))
    }
    if (is.list(value)) value[] <- lapply(value, replace_arrays)
    if (is.character(value)) convert_to_utf8(value) else value
  }
  # `I(17)` is 17 significant digits, which identify a double.
  line <- charToRaw(jsonlite::toJSON(replace_arrays(fields), auto_unbox = TRUE, null = "null", digits = I(17)))
  line_end <- charToRaw(paste0(strrep(" ", count_padding_bytes(length(line) + 1)), "\n"))
  unlist(c(list(line, line_end), chunks))
}

parse_line <- function(bytes, line_length) {
  jsonlite::parse_json(convert_to_utf8(rawToChar(readBin(bytes, "raw", line_length))))
}

# Returns the JSON's `fields`, in which arrays are still references to `bytes`.
decode_message <- function(bytes) {
  line_length <- c(find_newline(bytes), length(bytes))[1]
  list(fields = parse_line(bytes, line_length), bytes = bytes, line_length = line_length)
}

read_array <- function(reference, response) {
  type <- reference[["$array"]]
  shape <- unlist(reference$shape)
  size <- ELEMENT_BYTES[[type]]
  bytes <- response$bytes[seq.int(response$line_length + reference$offset + 1, length.out = prod(shape) * size)]
  mode <- if (startsWith(type, "float")) "double" else "integer"
  values <- readBin(bytes, mode, prod(shape), size, signed = size > 2, endian = "little")
  # R has no unsigned integers, and reads 2^31 as NA.
  if (type == "uint32" && !isTRUE(all(values >= 0))) values <- ifelse(is.na(values), 2^31, values %% 2^32)
  if (anyNA(values)) values[is.na(values)] <- NA
  if (length(shape) == 2) matrix(values, shape[1], shape[2], byrow = TRUE) else values
}

read_file_field <- function(response) {
  file <- response$fields$file
  response$bytes[seq.int(response$line_length + file$offset + 1, length.out = file$shape[[1]])]
}

build_frame <- function(columns, row_count) {
  structure(columns, class = "data.frame", row.names = .set_row_names(row_count))
}

is_record <- function(value) is.list(value) && !is.data.frame(value) && !is.null(names(value))

# Converts a JSON list of scalars to a vector, with NA for null, and a list of objects to a data frame. jsonlite's own
# simplification would read the words "NA" and "Inf" as numbers.
simplify_list <- function(items) {
  is_null <- vapply(items, is.null, NA)
  if (length(items) > 0 && all(vapply(items, is_record, NA))) {
    keys <- unique(unlist(lapply(items, names)))
    columns <- lapply(keys, \(key) simplify_list(lapply(items, `[[`, key)))
    return(build_frame(stats::setNames(columns, keys), length(items)))
  }
  if (any(vapply(items, is.list, NA)) || any(lengths(items[!is_null]) != 1)) {
    return(items)
  }
  items[is_null] <- NA
  unlist(items) %||% logical()
}

# Replaces the references in `value` by their arrays.
decode_value <- function(value, response, simplify = TRUE) {
  if (!is.list(value)) {
    return(value)
  }
  if (is.character(value[["$array"]]) && is.list(value[["shape"]])) {
    values <- read_array(value, response)
    return(if (simplify || is.matrix(values)) values else as.list(values))
  }
  is_nested <- vapply(value, is.list, NA)
  value[is_nested] <- lapply(value[is_nested], decode_value, response, simplify)
  if (simplify && is.null(names(value))) simplify_list(value) else value
}
