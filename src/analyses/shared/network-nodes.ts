import type { TextInfo } from "../../corpus/types.ts";
import type { Network, Table } from "../../formats/view.ts";
import { parseNumericColumn } from "./numeric-column.ts";

/** Gephi ignores the case of column names and reserves some, so a metadata column that collides is prefixed with `_`. */
export function buildNodeTable(texts: readonly TextInfo[]): Table & { rows: (string | null)[][] } {
  const fields = [...new Set(texts.flatMap(({ metadata = {} }) => Object.keys(metadata)))];
  const header = ["Id", "Label", "author", "work"];
  for (let field of fields) {
    while (["timeset", ...header].some((column) => column.toLowerCase() === field.toLowerCase())) field = `_${field}`;
    header.push(field);
  }
  const rows = texts.map(({ name, author, work, metadata = {} }) => [
    name,
    name,
    author,
    work,
    ...fields.map((field) => (Object.hasOwn(metadata, field) ? metadata[field] : null)),
  ]);
  return { header, rows };
}

/** Returns a node per text. A metadata column of numbers is typed as such, so that Gephi can rank by it. */
export function buildNetworkNodes(texts: readonly TextInfo[]): Network["nodes"] {
  const { header, rows } = buildNodeTable(texts);
  const columns = header.slice(2).map((name, index) => {
    const values = rows.map((row) => row[index + 2]);
    return {
      // The GEXF writer looks names up in a plain object.
      name: name in Object.prototype ? `_${name}` : name,
      values: ["author", "work"].includes(name) ? values : (parseNumericColumn(values) ?? values),
    };
  });
  return texts.map(({ name: label }, row) => ({
    label,
    attributes: Object.fromEntries(
      columns.flatMap(({ name, values }) => (values[row] === null ? [] : [[name, values[row]]])),
    ),
  }));
}
