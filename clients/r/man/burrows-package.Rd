\name{burrows-package}
\alias{burrows-package}
\alias{burrows}
\title{Inputs, Conditions and the Engine Process}
\description{
Each analysis, such as \code{\link{sweep}}, \code{\link{cluster}} or \code{\link{attribute}}, takes its inputs and then
named options, and returns a \link{burrows_result}. An option that is \code{NULL} has its default.
}
\section{Corpora}{
\describe{
\item{One unnamed string}{The path of a directory or file.}
\item{A character vector}{Paths if the files exist, and otherwise texts, with names such as \code{austen_emma}.}
\item{A list}{A text per item: a string, a file's bytes, tokens, or lines. A vector is read as lines if most of its
  strings have several words, unless it is wrapped in \code{I()}. \code{sweep} also takes a list of corpora.}
\item{A data frame}{A text per row, or a frequency table, such as the result of \code{\link{count}}.}
\item{A matrix, or a sparse matrix of Matrix}{Frequencies with a row per text. A table of stylo keeps its column order.}
\item{A \code{dist}}{Distances, for the functions that have the option \code{precomputed}.}
\item{An index}{The counts from \code{\link{tabulate}} or \code{\link{load_index}}.}
}
In \code{words} and \code{stopwords}, one string is a path: write a list of one word as \code{I("the")}. The inputs of
\code{\link{knn}} are paths, data frames whose last column is the class, or \code{list(rows, labels)}.
}
\section{Conditions}{
An error has the class \code{burrows_error} and one of \code{burrows_usage_error}, \code{burrows_input_error},
\code{burrows_limit_error} and \code{burrows_engine_error}. Its fields \code{code} and \code{option} identify the cause.
A notice is a warning of class \code{burrows_warning}.
}
\section{The engine}{
The first call starts an engine process, which ends with R. It needs Node 26 or later, on the \env{PATH} or at the path
in \env{BURROWS_NODE}. An interrupt cancels the job. \code{options(burrows.progress = FALSE)} hides the progress bar.
}
