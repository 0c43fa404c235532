\name{create_distance}
\alias{create_distance}
\title{A Distance Measure as a Function}
\description{
Returns a function from a frequency matrix, with a row per text, to a \code{dist}. stylo takes the name of such a
function as its \code{distance.measure}.
}
\usage{create_distance(measure = NULL, ...)}
\arguments{
\item{measure, ...}{the options of \code{\link{pairwise_distances}}.}
}
\value{A function with the parameter \code{x}.}
\examples{
ternary_delta <- create_distance("cosine", transform = "ternary")
ternary_delta(rbind(a = c(5, 2, 1), b = c(4, 3, 1), c = c(1, 2, 6)))
}
