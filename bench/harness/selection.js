const JOB_LIST_PATTERN = /^[A-Z](-[A-Z])?(,[A-Z](-[A-Z])?)*$/;

/** A job's title starts with its letter, so a list such as `A,C-E` becomes a character class. */
function parseSelector(selector) {
  return new RegExp(JOB_LIST_PATTERN.test(selector) ? `^[${selector.replaceAll(",", "")}] ` : selector);
}

/** Returns the cases whose title matches any of `selectors`, or all cases if there are no selectors. */
export function selectCases(cases, selectors) {
  const patterns = selectors.map(parseSelector);
  return cases.filter(({ title }) => patterns.length === 0 || patterns.some((pattern) => pattern.test(title)));
}
