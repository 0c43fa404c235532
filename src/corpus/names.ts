// File names: their extensions, their order, and which files are not texts. Paths here are separated by `/`.
import { compareCodePoints } from "../utils/strings.ts";

const EXTENSIONS_BY_FORMAT = {
  text: "txt text utf8",
  markdown: "md markdown mdown mkd qmd",
  // Only their content shows these two.
  aozora: "",
  openiti: "",
  xml: "xml tei fb2 dbk",
  html: "html htm xhtml",
  docx: "docx",
  epub: "epub",
  pdf: "pdf",
  zip: "zip",
  csv: "csv tsv",
  jsonl: "jsonl ndjson",
  arrow: "arrow arrows feather ipc",
  parquet: "parquet",
  conllu: "conllu conllup conll",
  vertical: "vrt vert vertical tt",
  unsupported: "doc odt rtf xls xlsx ods pages mobi tar tgz bz2 xz 7z rar",
};

/** The formats that an extension can indicate. */
export type NamedFormat = keyof typeof EXTENSIONS_BY_FORMAT;

const FORMAT_BY_EXTENSION = new Map(
  Object.entries(EXTENSIONS_BY_FORMAT).flatMap(([format, extensions]) =>
    (extensions.match(/\S+/g) ?? []).map((extension) => [extension, format as NamedFormat]),
  ),
);

export const EPUB_CONTAINER_PATH = "META-INF/container.xml";

const IGNORED_FILE_PATTERN = joinPatterns(
  // Hidden and system files, and the streams of an NTFS file, whose colon may have become U+F03A.
  /^(\.|(__macosx|__pycache__|\$recycle\.bin|system volume information|@eadir|(eh)?thumbs\.db|desktop\.ini|icon\r)$)/,
  /[:\uF03A](zone\.identifier|com\.[\w.]+|afp_\w+|encryptable)(:\$data)?$/,
  // The backup, lock and autosave files of editors, and unfinished downloads.
  /^~\$|~$|^#.*#$|\.(ba[ck]\d*|bk[p\d]?|backup|wbk|asd|sw[nop]|te?mp|autosave|crdownload)$/,
  /\.[a-z]{2,5}\.(old|orig|rej|save|part)(\.\d+)?$/,
);
const AUXILIARY_FILE_PATTERN = joinPatterns(
  // Documentation and catalogs.
  /^(read[-_ ]?me([-_.][a-z]{2})?|licen[cs]e|copying|changelog|contributing|code_of_conduct|metadata|text_questionnaire|makefile)(\.(txt|md|rst|html))?$/,
  /^((authors|citation|contributors|manifest|notice)(\.md)?|(__cts__|__capitains__|metadata|catalog(ue)?|build)\.xml)$/,
  // The answers of an evaluation.
  /^(ground[-_]?truth.*|(.*[-_])?truth\.jsonl)$/,
  // The working files of stylo.
  /^(wordlist|(stylo|classify|oppose|rolling\w*)_config|table_with_frequencies|freq_table_\w+_set|final_results|cross_validation_summary|words_(preferred|avoided)|files_to_analyze|(distance_table|features_analyzed|frequencies_analyzed)_\d\w*)(\.txt)?$/,
  /_mfws?_culled_|^rplots\d*\.pdf$/,
  // The file types that burrows writes, images, scripts, settings and schemas.
  /\.(json|npy|burrows|model|nwk|newick|tre|xlsx?|ods|svg|png|jpe?g|gif|tiff?|emf)$/,
  /\.(r|rmd|rds|rdata|rproj|py|ipynb|sh|js|css|cff|bib|ya?ml|toml|ini|cfg|md5|sha\d+|dtd|ent|rn[cg]|xsd|xslt?|sch|xq[lm]?)$/,
);
/** These are also the titles of essays, so their content decides. */
const AMBIGUOUS_NAME_PATTERN = /(^|\/)(truth|answers|config|labels|contents|catalog(ue)?|manifest)(\.txt)?$/i;

/** The patterns are for lowercase names, since a long case-insensitive pattern is slow to compile. */
function joinPatterns(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

export function removeDirectory(file: string): string {
  return file.slice(file.lastIndexOf("/") + 1);
}

export function hasGzipExtension(file: string): boolean {
  return file.slice(-3).toLowerCase() === ".gz";
}

/** Returns the lowercase extension before any `.gz`. "Mrs.Dalloway" and "vol.2" have none. */
function getExtension(file: string): string {
  const innerFile = hasGzipExtension(file) ? file.slice(0, -3) : file;
  const dotIndex = innerFile.lastIndexOf(".");
  const extension = dotIndex > 0 && innerFile[dotIndex - 1] !== "/" ? innerFile.slice(dotIndex + 1).toLowerCase() : "";
  return FORMAT_BY_EXTENSION.has(extension) || /^[a-z][a-z\d]{1,3}$/.test(extension) ? extension : "";
}

export function removeExtension(file: string): string {
  const { length } = getExtension(file);
  return file.slice(0, file.length - (hasGzipExtension(file) ? 3 : 0) - (length > 0 ? length + 1 : 0));
}

export function getFormatByName(file: string): NamedFormat {
  return FORMAT_BY_EXTENSION.get(getExtension(file)) ?? "text";
}

export function isTaggedFormat(format: string): boolean {
  return format === "conllu" || format === "vertical";
}

/** Whether `name` is that of a hidden, system or backup file or directory. These are skipped without a notice. */
export function isIgnoredFile(name: string): boolean {
  return IGNORED_FILE_PATTERN.test(name.toLowerCase());
}

/** Whether `file` accompanies the texts without being one. These are skipped with a notice. */
export function isAuxiliaryFile(file: string): boolean {
  // stylo saves the samples that it cuts from the texts in these directories.
  return AUXILIARY_FILE_PATTERN.test(removeDirectory(file).toLowerCase()) || /(^|\/)sample_dump\w*\//.test(file);
}

/** Whether `file` may be a list of settings or answers, although it is named like a text. */
export function hasAmbiguousName(file: string): boolean {
  return AMBIGUOUS_NAME_PATTERN.test(file);
}

/** Whether `file` may need other files: XML can include them, and the container file of an EPUB book lists them. */
export function canLinkFiles(file: string): boolean {
  return /\.(xml|tei|dbk)$/i.test(file);
}

/** Labels, column names and file names that differ only in case, whitespace or Unicode form have the same key. */
export function normalizeKey(label: string): string {
  if (/^\w*$/.test(label)) return label.toLowerCase();
  return label
    .normalize("NFKC")
    .toUpperCase()
    .replace(/[\s\u00AD\u200B\uFEFF]+/g, "")
    .toLowerCase();
}

/** Returns the deepest directory that contains all `paths`, with its trailing slash, or "". */
export function findCommonRoot(paths: readonly string[]): string {
  let root = paths[0]?.slice(0, paths[0].lastIndexOf("/") + 1) ?? "";
  for (const path of paths) {
    while (!path.startsWith(root)) root = root.slice(0, root.slice(0, -1).lastIndexOf("/") + 1);
  }
  return root;
}

/** Returns a copy sorted by `file`, in the code point order of its NFC form, which is the same on every file system. */
export function sortByPath<T extends { file: string }>(items: T[]): T[] {
  const entries = items.map((item) => ({ item, key: item.file.normalize() }));
  // Without astral characters, the faster `<` gives the same order.
  if (entries.some(({ key }) => /[\uD800-\uDBFF]/.test(key))) entries.sort((a, b) => compareCodePoints(a.key, b.key));
  else entries.sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)));
  return entries.map(({ item }) => item);
}
