// Generates burrows/_generated.py: the signatures and help of the Python package.
import { describeClient } from "./declarations.js";

const LINE_WIDTH = 116;

const INPUT_TYPES = { corpus: "Corpus", examples: "Examples", matrix: "Matrix", path: "FilePath" };
const RETURN_TYPES = { table: "Result", model: "Model", index: "Index", matrix: "np.ndarray" };
const OPTION_TYPES = {
  boolean: "bool",
  integer: "int",
  number: "float",
  string: "str",
  corpus: "Corpus",
  wordList: "FilePath | Iterable[str]",
  metadata: "FilePath | Frame | Iterable[Mapping[str, Any]]",
  definitions: "FilePath | Mapping[str, Any]",
};

const SPARSE_OUTPUT = { name: "sparse_output", kind: "boolean", help: "return a sparse array from `transform`." };

function formatOptionType({ kind, isList, choices }) {
  const literal = choices && `Literal[${choices.map((choice) => JSON.stringify(choice)).join(", ")}]`;
  const types = [!(literal && kind === "string") && (OPTION_TYPES[kind] ?? "Any"), literal].filter(Boolean);
  // A list may also be a string with commas or ranges.
  const listItemType = kind === "string" ? "str" : `${OPTION_TYPES[kind] ?? "Any"} | str`;
  return isList ? `${listItemType} | Iterable[${listItemType}]` : types.join(" | ");
}

const indent = (lines) => lines.map((line) => line && `    ${line}`);

function wrapText(text, width) {
  const escapedText = text.replaceAll("\\", "\\\\").replaceAll('"""', '\\"\\"\\"');
  return escapedText.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, "g"));
}

function formatDocstring(summary, parameters) {
  const descriptions = parameters.flatMap(({ name, help }) => [name, ...indent(wrapText(help, LINE_WIDTH - 12))]);
  return [...wrapText(summary, LINE_WIDTH - 8), "", "Parameters", "----------", ...descriptions, '"""'].map(
    (line, index) => (index === 0 ? `"""${line}` : line),
  );
}

const formatKeywords = (options) =>
  options.length === 0
    ? []
    : ["*,", ...options.map((option) => `${option.name}: ${formatOptionType(option)} | None = None,`)];

function formatFunction({ name, route, summary, inputs, options, returns }) {
  const positionals = inputs.map(({ name, kind, isOptional, acceptsModel }) => {
    const type = INPUT_TYPES[kind] + (acceptsModel ? " | Model" : "");
    return isOptional ? `${name}: ${type} | None = None,` : `${name}: ${type},`;
  });
  const kinds = [...inputs, ...options.filter(({ kind }) => kind === "corpus")].map(
    ({ name, kind }) => `, ${name}="${kind}"`,
  );
  return [
    `def ${name}(`,
    ...indent([...positionals, ...formatKeywords(options)]),
    `) -> ${RETURN_TYPES[returns]}:`,
    ...indent([
      ...formatDocstring(summary, [...inputs, ...options]),
      `return request_${returns}("${route}", convert_arguments(locals()${kinds.join("")}))`,
    ]),
  ];
}

/** scikit-learn finds an estimator's parameters in the signature of `__init__`. */
function formatParameterClass(className, options) {
  const body = [
    ...formatDocstring("An option that is None has its default.", options),
    ...options.map(({ name }) => `self.${name} = ${name}`),
  ];
  const signature = ["def __init__(", ...indent(["self,", ...formatKeywords(options)]), ") -> None:"];
  return [`class ${className}:`, ...indent([...signature, ...indent(body)])];
}

function formatFigureOptions(options) {
  const fields = options.map((option) => `${option.name}: ${formatOptionType(option)}`);
  return [
    "class FigureOptions(TypedDict, total=False):",
    ...indent([...formatDocstring("The keywords that change how a result is drawn.", options), "", ...fields]),
  ];
}

export async function generatePythonModule(version) {
  const { functions, figureOptions, vectorizerOptions, classifierOptions } = await describeClient("python");
  const header = `# Generated from the option declarations by scripts/package/python-module.js.
# ruff: noqa: E501, RUF002
from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypedDict

import numpy as np

from ._arguments import Corpus, Examples, FilePath, Frame, Matrix, convert_arguments
from ._results import Result
from ._returns import request_index, request_matrix, request_model, request_table
from ._stored import Index, Model

__version__ = "${version}"
__all__ = ${JSON.stringify(["FigureOptions", ...functions.map(({ name }) => name).sort()])}`;
  const definitions = [
    formatFigureOptions(figureOptions),
    formatParameterClass("VectorizerParameters", [...vectorizerOptions, SPARSE_OUTPUT]),
    formatParameterClass("ClassifierParameters", classifierOptions),
    ...functions.map(formatFunction),
  ];
  return `${[header, ...definitions.map((lines) => lines.join("\n"))].join("\n\n\n")}\n`;
}
