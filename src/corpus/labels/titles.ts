// Splits the name of a file or a directory into a title and the designation of a part: emma_vol1, emma 2, emma_II.
import {
  CHAPTER_WORDS,
  isGenericWord,
  NUMBER_SIGNS,
  PART_LETTERS,
  PART_WORDS,
  parseNumeral,
  TOTAL_WORDS,
} from "./name-words.ts";

/** A run of digits, or of other characters than digits and separators. */
export interface NameToken {
  /** In lowercase and without diacritics. */
  key: string;
  /** Its end in the name. */
  end: number;
  /** The separators before it. */
  gap: string;
  isDigits: boolean;
  /** Whether it is a word that can be a title by itself, unlike "essay" or "part". */
  isTitleWord: boolean;
}

/** How strongly a name indicates that it designates a part, and not a work with a number in its title. */
export const Evidence = {
  /** emma_ch1 */
  Marker: "marker",
  /** emma_1, which could also be one of several numbered essays. */
  Number: "number",
  /** emma_II, if the other names complete a sequence, which Richard II and Richard III do not. */
  Sequence: "sequence",
  /** emma_01_the-ball, if there is a sequence, and the author has other works. */
  Weak: "weak",
  /** emma2: like `Weak`, if no other author has that title. */
  Suffix: "suffix",
} as const;
export type Evidence = (typeof Evidence)[keyof typeof Evidence];

/** One interpretation of a name, in which its first `titleLength` tokens are the title. */
export interface PartDesignation {
  titleLength: number;
  partNumber: number;
  evidence: Evidence;
}

const TOKEN_PATTERN = /([\s_.,:;#()[\]\u2010-\u2015-]*)(?:(\d+)|([^\d\s_.,:;#()[\]\u2010-\u2015-]+)|$)/g;
const DATE_PATTERN = /(?:^|\D)(?:[12]\d{3}([-_.]?)[01]\d\1[0-3]\d|[0-3]?\d([-_.])[0-3]?\d\2[12]\d{3})$/;
/** As in emma_a and emma_b. The next letter is a Roman numeral. */
const PART_LETTER_SEQUENCE = "abcdefgh";
const ORDINAL_SUFFIX_PATTERN = /^(?:st|nd|rd|th|e|er|re|eme)$/;
/** A shorter run of letters before a number is an identifier, such as t2. */
export const MIN_TITLE_LENGTH = 3;
/** A longer name, which only a table or a caller can give, is not split. */
const MAX_TOKEN_COUNT = 100;

function toKey(word: string): string {
  if (/^\w*$/.test(word)) return word.toLowerCase();
  return word
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .replaceAll("ł", "l")
    .replaceAll("ı", "i");
}

/** With `isEveryWordTitle`, generic words such as "essay" are titles too. */
export function tokenizeName(name: string, isEveryWordTitle = false): NameToken[] {
  const tokens: NameToken[] = [];
  TOKEN_PATTERN.lastIndex = 0;
  for (let match; (match = TOKEN_PATTERN.exec(name)) && (match[2] ?? match[3]);) {
    const [, gap, digits, word] = match;
    const isDigits = digits !== undefined;
    const key = isDigits ? digits : toKey(word);
    const isTitleWord = !isDigits && (isEveryWordTitle || !(isGenericWord(key) || isPartWord({ key })));
    tokens.push({ key, end: TOKEN_PATTERN.lastIndex, gap, isDigits, isTitleWord });
  }
  return tokens;
}

export function parseNumber(token: NameToken | undefined): number | undefined {
  return token && (token.isDigits ? Number(token.key) : parseNumeral(token.key));
}

function isPartWord({ key }: Pick<NameToken, "key">): boolean {
  return PART_WORDS.has(key) || CHAPTER_WORDS.has(key);
}

/** Whether `tokens` could be a title: "emma" and "essay 1" could, but "essay", "part", "paper no" and "1850" could not. */
export function isTitle(tokens: readonly NameToken[]): boolean {
  const lastToken = tokens.at(-1);
  if (!lastToken || NUMBER_SIGNS.has(lastToken.key)) return false;
  if (lastToken.isDigits) return tokens.some(({ isDigits }) => !isDigits);
  return tokens.some(({ isTitleWord }) => isTitleWord);
}

/** Returns the number of the part that `tokens` designate from `index` on, as in "vol 2", "2nd part" or "2 of 3". */
export function parseMarker(tokens: readonly NameToken[], index: number): number | undefined {
  const [first, second, third] = [tokens[index], tokens[index + 1], tokens[index + 2]];
  if (!second) return undefined;
  if (isPartWord(first)) return parseNumber(NUMBER_SIGNS.has(second.key) ? third : second);
  const remainingCount = tokens.length - index;
  if (remainingCount === 2 && PART_LETTERS.has(first.key) && second.isDigits && !second.gap)
    return tokens[index - 1]?.key.length >= MIN_TITLE_LENGTH && first.gap ? Number(second.key) : undefined;
  const isMarker =
    remainingCount === 2
      ? isPartWord(second) && (!first.isDigits || first.key.length <= 3)
      : remainingCount === 3 &&
        first.isDigits &&
        ((TOTAL_WORDS.has(second.key) && third.isDigits) ||
          (ORDINAL_SUFFIX_PATTERN.test(second.key) && isPartWord(third)));
  return isMarker ? parseNumber(first) : undefined;
}

/** Interprets a number at the end of `tokens`, and any others directly before it. The shortest title comes first. */
function parseTrailingNumbers(tokens: readonly NameToken[]): PartDesignation[] {
  const titleLength = tokens.length - 1;
  const lastToken = tokens[titleLength];
  const letterIndex = lastToken.key.length === 1 ? PART_LETTER_SEQUENCE.indexOf(lastToken.key) : -1;
  const partNumber = letterIndex >= 0 ? letterIndex + 1 : parseNumber(lastToken);
  if (titleLength === 0 || partNumber === undefined) return [];
  const title = tokens.slice(0, -1);
  const titleEnd = title.at(-1)!;
  const isParenthesized = lastToken.isDigits && lastToken.gap.endsWith("(");
  if (!isTitle(title) && !(isParenthesized && titleEnd.isDigits)) return [];
  if (!lastToken.isDigits) return lastToken.gap ? [{ titleLength, partNumber, evidence: Evidence.Sequence }] : [];
  if (!lastToken.gap)
    return titleEnd.key.length >= MIN_TITLE_LENGTH ? [{ titleLength, partNumber, evidence: Evidence.Suffix }] : [];
  if (!titleEnd.isDigits) return [{ titleLength, partNumber, evidence: Evidence.Number }];
  // In novel2_1 and emma_2_1, two levels of numbers show that the last is that of a part.
  const outerParts = titleEnd.gap ? parseTrailingNumbers(title) : [];
  return [
    ...outerParts.map((part) => ({ ...part, evidence: Evidence.Weak })),
    { titleLength, partNumber, evidence: Evidence.Marker },
  ];
}

/** Returns the interpretations of `tokens`, which are those of `name` after any author, as a title and a part. */
export function listPartDesignations(tokens: readonly NameToken[], name: string): PartDesignation[] {
  if (tokens.length > MAX_TOKEN_COUNT) return [];
  for (let titleLength = 1; titleLength < tokens.length - 1; titleLength++) {
    const partNumber = parseMarker(tokens, titleLength);
    if (partNumber !== undefined) return [{ titleLength, partNumber, evidence: Evidence.Marker }];
  }
  if (tokens.length < 2 || DATE_PATTERN.test(name)) return [];
  // A number between the titles of the work and of the chapter, as in emma_01_the-ball.
  const titleLength = tokens.findIndex(({ isDigits, gap }, index) => isDigits && gap && index > 0);
  const hasInnerNumber =
    titleLength > 0 && tokens[titleLength + 1]?.isDigits === false && isTitle(tokens.slice(0, titleLength));
  const innerParts = hasInnerNumber
    ? [{ titleLength, partNumber: Number(tokens[titleLength].key), evidence: Evidence.Weak }]
    : [];
  return [...innerParts, ...parseTrailingNumbers(tokens)];
}
