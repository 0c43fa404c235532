// Generates the R package's functions and their help pages.
import { describeClient } from "./declarations.js";

const HEADER = "Generated from the option declarations by scripts/package/r-module.js.";

/** The kinds of option that R/arguments.R has a converter for. */
const CONVERTED_KINDS = ["corpus", "wordList", "metadata", "definitions"];

/** The functions of R that the package masks, and the expression that passes on a call. See R/masking.R. */
const MASKED_FUNCTIONS = {
  curve: { packageName: "graphics", expression: "forward_call(quote(graphics::curve), sys.call(), parent.frame())" },
  sweep: { packageName: "base", expression: "forward_call(quote(base::sweep), sys.call(), parent.frame())" },
  // `corpus` has been evaluated by then, and must not be evaluated twice.
  tabulate: {
    packageName: "base",
    expression: "if (missing(corpus)) base::tabulate(...) else base::tabulate(corpus, ...)",
  },
};

const VALUE_HELP = {
  table: "A \\link{burrows_result}: a data frame with the whole result attached.",
  index: "An index, which any analysis of counts accepts as its corpus. \\code{\\link{save_output}} writes it.",
  model: "A model, which \\code{\\link{attribute}} accepts as the known texts. \\code{\\link{save_output}} writes it.",
  matrix: "A \\code{\\link[stats]{dist}}, or with \\code{references} a matrix with a column per reference.",
};

const formatRdText = (text) => text.replace(/[\\%{}]/g, "\\$&").replace(/`([^`]+)`/g, "\\samp{$1}");

function formatParameters({ inputs, options }) {
  const parameters = [
    ...inputs.map(({ name, isOptional }) => (isOptional ? `${name} = NULL` : name)),
    "...",
    ...options.map(({ name }) => `${name} = NULL`),
  ];
  return `(\n  ${parameters.join(",\n  ")}\n)`;
}

function formatFunction(declaration) {
  const { name, route, inputs, options, returns } = declaration;
  const values = [...inputs, ...options].map(({ name }) => `${name} = ${name}`);
  const kinds = [...inputs, ...options.filter(({ kind }) => CONVERTED_KINDS.includes(kind))].map(
    ({ name, kind }) => `${name} = "${kind}"`,
  );
  const masked = MASKED_FUNCTIONS[name];
  const statements = [
    ...(masked ? [`if (is_masked_${name}_call(corpus, ...)) return(${masked.expression})`] : []),
    "assert_no_extra_arguments(...)",
    `arguments <- list(${values.join(", ")})`,
    `request_${returns}("${route}", arguments, c(${kinds.join(", ")}))`,
  ];
  return `${name} <- function${formatParameters(declaration)} {\n  ${statements.join("\n  ")}\n}\n`;
}

function formatHelpItem({ name, help, choices, isList }) {
  const sentences = [
    help,
    choices && `Choices: ${choices.map((choice) => `\`${JSON.stringify(choice)}\``).join(", ")}.`,
    isList && "It may be a vector.",
  ];
  return `\\item{${name}}{${formatRdText(sentences.filter(Boolean).join(" "))}}`;
}

function formatHelpPage(name, sections) {
  const entries = Object.entries({ name, alias: name, encoding: "UTF-8", ...sections });
  return `% ${HEADER}\n${entries.map(([tag, content]) => `\\${tag}{${content}}\n`).join("")}`;
}

function formatFunctionHelp(declaration) {
  const { name, summary, inputs, options, returns } = declaration;
  const packageName = MASKED_FUNCTIONS[name]?.packageName;
  const extraArguments = packageName
    ? `\\item{...}{arguments for \\code{${packageName}::\\link[${packageName}]{${name}}}, to which a call in its form is passed on.}`
    : "\\item{...}{must be empty: options are passed by their full names.}";
  return formatHelpPage(name, {
    title: formatRdText(summary.split(/[.:](?: |$)/)[0]),
    description: formatRdText(summary),
    usage: name + formatParameters(declaration),
    arguments: [...inputs.map(formatHelpItem), extraArguments, ...options.map(formatHelpItem)].join("\n"),
    value: VALUE_HELP[returns],
    seealso: "\\link{burrows-package} for the forms of input, and for errors.",
  });
}

function formatPlotHelp(figureOptions) {
  return formatHelpPage("plot.burrows_result", {
    title: "Draw a Figure of a Result",
    description:
      "Draws a figure on the current device, as an image. \\code{\\link{save_output}} writes vector formats.",
    usage: "\\method{plot}{burrows_result}(x, figure = NULL, ...)",
    arguments: [
      "\\item{x}{the result of an analysis.}",
      "\\item{figure}{a name from \\code{\\link{list_figures}}, by default the first.}",
      "\\item{...}{the figure options below.}",
    ].join("\n"),
    details: `\\describe{\n${figureOptions.map(formatHelpItem).join("\n")}\n}`,
    value: "\\code{x}, invisibly.",
  });
}

/** Returns the text to append to each file of the package, by its path. */
export async function generateRFiles() {
  const { functions, figureOptions } = await describeClient("r");
  return {
    NAMESPACE: functions.map(({ name }) => `export(${name})\n`).join(""),
    "R/generated.R": [`# ${HEADER}\n`, ...functions.map(formatFunction)].join("\n"),
    "man/plot.burrows_result.Rd": formatPlotHelp(figureOptions),
    ...Object.fromEntries(functions.map((entry) => [`man/${entry.name}.Rd`, formatFunctionHelp(entry)])),
  };
}
