\name{save_output}
\alias{save_output}
\title{Write a Result, an Index or a Model}
\description{Writes the file that the command's \code{-o} writes, such as a table, a figure or a report.}
\usage{save_output(x, path, format = tolower(tools::file_ext(path)), ...)}
\arguments{
\item{x}{the result of an analysis, an index or a model.}
\item{path}{the path of the file.}
\item{format}{for a result, the name or extension of a format, such as \code{"svg"}, \code{"html"} or \code{"json"}.}
\item{...}{the figure options of \code{\link{plot.burrows_result}}.}
}
\value{\code{path}, invisibly.}
