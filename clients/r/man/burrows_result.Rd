\name{burrows_result}
\alias{burrows_result}
\alias{get_result}
\alias{get_notices}
\alias{list_figures}
\alias{print.burrows_result}
\alias{summary.burrows_result}
\alias{as.dist.burrows_result}
\alias{as.hclust.burrows_result}
\title{The Result of an Analysis}
\description{
A data frame with the columns of the command's CSV, of which \code{_text} is the row names. These functions describe
the run, whatever is assigned to the table. A subset is a plain data frame.
}
\usage{
get_result(x, simplify = TRUE)
get_notices(x)
list_figures(x)
\method{print}{burrows_result}(x, n = 20, ...)
\method{summary}{burrows_result}(object, ...)
\method{as.dist}{burrows_result}(m, diag = FALSE, upper = FALSE)
\method{as.hclust}{burrows_result}(x, ...)
}
\arguments{
\item{x, object, m}{the result of an analysis: of \code{distances} for \code{as.dist}, and of \code{cluster} for
  \code{as.hclust}.}
\item{simplify}{whether to convert lists of scalars to vectors, and lists of records to data frames.}
\item{n}{the maximum number of rows to print.}
\item{diag, upper}{see \code{\link[stats]{dist}}.}
\item{...}{passed by \code{print} to the method for data frames, and otherwise ignored.}
}
\value{
\code{get_result} returns the whole result as a list, with the keys of the command's JSON. Its indices count from 0.
\code{get_notices} returns what the command writes to standard error, and \code{summary} what it shows on a terminal.
\code{list_figures} returns the name, title and caption of each figure.
}
\seealso{\code{\link{plot.burrows_result}}, \code{\link{save_output}}}
\examples{
corpus <- system.file("engine/dist/demo", package = "burrows")
clusters <- cluster(corpus, mfw = 200)
get_result(clusters)$ari
plot(as.hclust(clusters))
}
