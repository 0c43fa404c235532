import Papa from "papaparse";

/** Returns the rows as objects, with numeric cells converted to numbers. */
export function parseCsv(text) {
  return Papa.parse(text, { header: true, dynamicTyping: true, skipEmptyLines: true, delimiter: "," }).data;
}
