# Converts R's values to the forms that the engine reads. The engine validates them.

MAX_PATH_BYTES <- 1024

is_string <- function(value) is.character(value) && length(value) == 1

is_matrix <- function(value) is.matrix(value) || inherits(value, "Matrix")

# Integer row names are the positions that remain after subsetting, and not labels.
has_row_labels <- function(frame) is.character(attr(frame, "row.names"))

is_existing_path <- function(strings) {
  is_path <- !is.na(strings) & nchar(strings, "bytes") < MAX_PATH_BYTES & validUTF8(strings)
  # In the C locale, `file.exists` warns of a text that is not ASCII.
  is_path[is_path] <- suppressWarnings(file.exists(strings[is_path]))
  is_path
}

convert_path <- function(path) {
  if (!is_string(path) || is.na(path)) stop("A path must be one string.")
  path.expand(path)
}

# Factors and dates become text, so that they are not read as frequencies.
convert_cells <- function(cells) if (is.numeric(cells) || is.logical(cells)) as.vector(cells) else as.character(cells)

convert_column <- function(cells) {
  if (!is.null(dim(cells))) stop("A column of a data frame must not be a matrix or a data frame.")
  if (is.list(cells)) {
    return(lapply(unname(unclass(cells)), \(tokens) I(as.character(tokens))))
  }
  if (is.numeric(cells)) mark_binary(cells) else I(convert_cells(cells))
}

convert_frame <- function(frame) {
  columns <- c(if (has_row_labels(frame)) list(rownames(frame)), as.list(frame))
  list(header = I(as.character(names(columns))), columns = lapply(unname(columns), convert_column))
}

convert_matrix <- function(values) {
  if (inherits(values, "sparseMatrix")) {
    for (class in c("dMatrix", "generalMatrix", "RsparseMatrix")) values <- methods::as(values, class)
    slots <- list(data = values@x, indices = values@j, indptr = values@p)
    return(c(list(shape = dim(values)), lapply(slots, mark_binary)))
  }
  if (length(dim(values)) == 2) values <- as.matrix(values)
  if (!is.matrix(values) || !(is.numeric(values) || is.logical(values))) {
    stop("A matrix must be numeric, with a row per text and a column per feature.")
  }
  mark_binary(unclass(values))
}

convert_labeled_matrix <- function(values) {
  fields <- list(matrix = convert_matrix(values))
  if (!is.null(rownames(values))) fields$texts <- data.frame(name = rownames(values))
  if (!is.null(colnames(values))) fields$features <- I(colnames(values))
  fields
}

# `text` is a file's bytes, a string, the lines of a text, or its tokens.
convert_text <- function(name, text) {
  if (is.raw(text)) {
    return(list(name = name, text = mark_binary(text)))
  }
  if (!is.character(text) || anyNA(text)) stop("Text ", name, " must be a character or raw vector without NA.")
  has_spaces <- function() mean(grepl("\\S\\s+\\S", text[nzchar(text)], useBytes = TRUE)) > 0.5
  if (inherits(text, "AsIs") || length(text) != 1 && !isTRUE(has_spaces())) {
    return(list(name = name, tokens = I(as.vector(text))))
  }
  # The engine detects the encoding of the bytes that R has not decoded.
  is_decoded <- all(validUTF8(text) | Encoding(text) == "latin1")
  if (is_decoded) text <- convert_to_utf8(text)
  if (length(text) > 1) text <- paste(text, collapse = "\n")
  list(name = name, text = mark_binary(charToRaw(text)), isDecoded = is_decoded)
}

convert_texts <- function(texts) {
  text_names <- names(texts) %||% character(length(texts))
  is_unnamed <- text_names %in% c("", NA)
  text_names[is_unnamed] <- which(is_unnamed)
  unname(Map(convert_text, text_names, unclass(texts)))
}

# Unnamed strings are paths if one exists or all are file names, so that a mistyped path is an error and not a text.
convert_strings <- function(strings) {
  is_unnamed <- is.null(names(strings))
  if (is_unnamed && length(strings) == 1) {
    return(convert_path(strings))
  }
  is_path <- is_existing_path(strings)
  are_file_names <- all(grepl("^[^[:space:]]+[.][a-z]{2,7}$", strings, useBytes = TRUE))
  are_paths <- all(is_path) || is_unnamed && (any(is_path) || are_file_names)
  if (are_paths) I(path.expand(as.vector(strings))) else convert_texts(strings)
}

convert_corpus <- function(corpus) {
  if (inherits(corpus, "burrows_file")) {
    list(upload = get_upload_id(corpus))
  } else if (inherits(corpus, "dist")) {
    list(frame = convert_frame(as.data.frame(as.matrix(corpus))))
  } else if (is.data.frame(corpus)) {
    list(frame = convert_frame(corpus))
  } else if (is_matrix(corpus)) {
    convert_labeled_matrix(corpus)
  } else if (is.character(corpus)) {
    convert_strings(corpus)
  } else if (!is.list(corpus)) {
    stop("A corpus must be a path, texts, a data frame, a matrix or an index, but has class ", class(corpus)[1], ".")
  } else if (any(vapply(corpus, is_corpus, NA)) || is.null(names(corpus)) && all(vapply(corpus, is_path_string, NA))) {
    unname(lapply(corpus, convert_corpus))
  } else {
    convert_texts(corpus)
  }
}

# Whether an item of a list is a corpus of its own, and not a text.
is_corpus <- function(item) is.list(item) || is_matrix(item)

is_path_string <- function(item) is_string(item) && is_existing_path(item)

# `examples` is a path, a data frame whose last column is the class, `list(rows, labels)`, or a matrix of rows alone.
convert_examples <- function(examples) {
  if (is_string(examples)) {
    return(convert_path(examples))
  }
  if (is.data.frame(examples)) examples <- list(examples[-ncol(examples)], examples[[ncol(examples)]])
  if (!is.list(examples)) examples <- list(examples)
  rows <- examples[[1]]
  if (length(dim(rows)) != 2) stop("The rows must be a matrix or a data frame.")
  if (!is.data.frame(rows)) rows <- as.data.frame(as.matrix(rows))
  fields <- if (all(vapply(rows, is.numeric, NA))) {
    list(rows = convert_matrix(rows))
  } else {
    list(rows = .mapply(list, unname(lapply(rows, convert_cells)), NULL))
  }
  if (length(examples) > 1) fields$labels <- I(as.character(examples[[2]]))
  fields
}

convert_word_list <- function(words) {
  if (is_string(words) && !inherits(words, "AsIs")) convert_path(words) else I(as.character(words))
}

convert_metadata <- function(metadata) {
  if (!is.data.frame(metadata)) {
    return(convert_path(metadata))
  }
  columns <- lapply(metadata, convert_cells)
  if (has_row_labels(metadata) && !"file" %in% names(columns)) columns <- c(list(file = rownames(metadata)), columns)
  .mapply(\(...) lapply(list(...), \(cell) if (!is.na(cell)) cell), columns, NULL)
}

convert_definitions <- function(definitions) {
  if (is.null(names(definitions))) convert_path(definitions) else as.list(definitions)
}

convert_option <- function(value) {
  if (anyNA(value)) stop("An option must not be NA. NULL selects its default.")
  if (is.list(value)) value else convert_cells(value)
}

# Returns the options that the class of an input implies.
infer_options <- function(arguments) {
  has_class <- function(class) any(vapply(arguments, inherits, NA, class))
  # A dist is accepted only with `precomputed`, since any other analysis would read its distances as frequencies.
  if (has_class("dist") && !"precomputed" %in% names(arguments)) {
    throw_error("UsageError", "A dist object is accepted only by the functions that have the option `precomputed`.")
  }
  options <- c(if (has_class("dist")) list(precomputed = TRUE), if (has_class("stylo.data")) list(table_order = "stored"))
  options[names(options) %in% names(arguments)]
}

# Returns the fields of a request. `kinds` has the declared kind of each argument that is not a plain option.
convert_arguments <- function(arguments, kinds = character()) {
  fields <- c(stats::setNames(list(), character()), infer_options(arguments))
  for (name in names(Filter(Negate(is.null), arguments))) {
    convert_value <- switch(if (name %in% names(kinds)) kinds[[name]] else "option",
      corpus = convert_corpus,
      examples = convert_examples,
      matrix = convert_matrix,
      path = convert_path,
      wordList = convert_word_list,
      metadata = convert_metadata,
      definitions = convert_definitions,
      convert_option
    )
    fields[[name]] <- tryCatch(convert_value(arguments[[name]]), simpleError = function(error) {
      throw_error("UsageError", "`", name, "`: ", conditionMessage(error), option = name)
    })
  }
  fields
}
