// The headings that say what a column contains. Each is matched against the heading's `normalizeKey`.

export const TEXT_HEADING_PATTERN =
  /^(_?text|texts|file(_?name)?|name|(text|doc(ument)?)_?(id|name)|doc|documents?|id|title|sample)$/;
export const FEATURE_HEADING_PATTERN =
  /^(words?|features?|terms?|tokens?|types?|(n-?|bi|tri)grams?|lemmas?|mfw|characters)$/;
/** Compiling `\p{L}` would take longer than reading a small table. */
export const YEAR_HEADING_PATTERN =
  /(year|jahr|jaar|(^|[^a-zß-ÿа-я])(date|ann[ée]e|an[nñ]?o|año|rok|год|published|born|birth|death|decade))($|[^a-zß-ÿа-я])/;
