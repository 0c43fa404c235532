// Lists the works that the path of one text may indicate. works.ts chooses among them, by comparing all paths.
import { removeDirectory } from "../names.ts";
import { CHAPTER_WORDS } from "./name-words.ts";
import {
  Evidence,
  isTitle,
  listPartDesignations,
  MIN_TITLE_LENGTH,
  type NameToken,
  parseMarker,
  parseNumber,
  tokenizeName,
} from "./titles.ts";

/** A work that a text may belong to. */
export interface WorkCandidate {
  /** Equal for one author's texts with the same title, whatever its case, separators and Unicode form. */
  key: string;
  titleKey: string;
  /** The name of the work, unless another work has it too. */
  label: string;
  /** A text without a number may be the first part. */
  partNumber: number;
  /** Absent if the text's whole name is the title. */
  evidence?: Evidence;
}

/** The name of a file or a directory. */
interface PathSegment {
  text: string;
  /** Without those of the author's name. */
  tokens: NameToken[];
  hasAuthor: boolean;
}

interface ParsedDirectory {
  /** Whether the path has the author's name, as austen/emma/ has. */
  hasAuthor: boolean;
  work: WorkCandidate | undefined;
}

/** Returns the number of leading `tokens` that spell `authorKey`, or 0. */
function findAuthorEnd(tokens: readonly NameToken[], authorKey: string): number {
  for (let index = 0, length = 0; index < tokens.length && authorKey.startsWith(tokens[index].key, length); index++) {
    length += tokens[index].key.length;
    if (length === authorKey.length) return index + 1;
  }
  return 0;
}

/** Whether `title` identifies a work in whichever directory it is, unlike "notes" or "a1". */
function isSpecificTitle(title: readonly NameToken[]): boolean {
  return title.some(({ isTitleWord, key }) => isTitleWord && key.length >= MIN_TITLE_LENGTH);
}

/** Parses the paths of one author's texts. */
export class PathParser {
  readonly #author: string | null;
  readonly #authorKey: string;
  readonly #isEveryWordTitle: boolean;
  readonly #directories = new Map<string, ParsedDirectory>();

  constructor(author: string | null, isEveryWordTitle: boolean) {
    this.#author = author;
    this.#authorKey = tokenizeName(author ?? "")
      .map(({ key }) => key)
      .join("");
    this.#isEveryWordTitle = isEveryWordTitle;
  }

  /** Returns the candidates from the largest work to the smallest. The last is valid whatever the other paths are. */
  listCandidates(path: string): WorkCandidate[] {
    const { text, tokens, hasAuthor } = this.#parseSegment(removeDirectory(path));
    const directoryPath = path.slice(0, path.length - text.length);
    const directory = this.#directories.getOrInsertComputed(directoryPath, () => this.#parseDirectory(directoryPath));
    // In essays/Jay_02, the directory is a collection of several authors.
    const directoryWork = hasAuthor && !directory.hasAuthor ? undefined : directory.work;
    const leadingPartNumber = parseMarker(tokens, 0);
    if (directoryWork && leadingPartNumber !== undefined)
      return [{ ...directoryWork, partNumber: leadingPartNumber, evidence: Evidence.Marker }];

    // The first field of a name such as JA_02 may abbreviate the author.
    const isTitleCertain = hasAuthor || directory.hasAuthor || /_[^_]*[^\d\s_.-]/.test(text);
    const candidates = listPartDesignations(tokens, text).map(({ titleLength, partNumber, evidence }) => {
      const title = tokens.slice(0, titleLength);
      const isGlobal = isSpecificTitle(title) || (hasAuthor && title.some(({ isDigits }) => !isDigits));
      const isWeak = !isTitleCertain && (evidence === Evidence.Number || evidence === Evidence.Sequence);
      const candidate = this.#createCandidate(text, title, isGlobal ? "" : directoryPath);
      return { ...candidate, partNumber, evidence: isWeak ? Evidence.Weak : evidence };
    });
    const lastToken = tokens.at(-1);
    if (directoryWork && lastToken?.isDigits && tokens.length <= 2 && !isTitle(tokens.slice(0, -1))) {
      // austen/emma/01 or austen/emma/text_01
      const evidence = directory.hasAuthor ? Evidence.Number : Evidence.Weak;
      candidates.unshift({ ...directoryWork, partNumber: Number(lastToken.key), evidence });
    } else if (directoryWork && directory.hasAuthor && parseNumber(tokens[0]) !== undefined) {
      // austen/emma/II or austen/emma/02 The Ball
      candidates.unshift({ ...directoryWork, partNumber: parseNumber(tokens[0])!, evidence: Evidence.Sequence });
    } else if (leadingPartNumber !== undefined && CHAPTER_WORDS.has(tokens[0].key)) {
      // austen_ch1 or austen/chapter_01
      const untitledWork = { ...this.#createCandidate(text, [], directoryPath), label: this.#author ?? tokens[0].key };
      return [{ ...untitledWork, partNumber: leadingPartNumber, evidence: Evidence.Number }];
    }

    const hasTitle =
      isTitleCertain && lastToken !== undefined && !(lastToken.isDigits && (lastToken.gap || tokens.length === 1));
    const wholeWork = this.#createCandidate(
      text,
      tokens,
      isTitleCertain && isSpecificTitle(tokens) ? "" : directoryPath,
    );
    return [...candidates, { ...wholeWork, label: hasTitle ? text : path }];
  }

  #parseSegment(text: string): PathSegment {
    const tokens = tokenizeName(text, this.#isEveryWordTitle);
    const authorEnd = findAuthorEnd(tokens, this.#authorKey);
    return { text, tokens: tokens.slice(authorEnd), hasAuthor: authorEnd > 0 };
  }

  /** `title` is tokens of `text`. Candidates with different values of `scope` are different works. */
  #createCandidate(text: string, title: readonly NameToken[], scope: string): WorkCandidate {
    const titleKey = title.map(({ key }) => key).join(" ");
    const key = `${this.#author ?? ""}\0${scope}\0${titleKey}`;
    return { key, titleKey, label: text.slice(0, title.at(-1)?.end), partNumber: 1 };
  }

  /** The work is the deepest directory with a title, as in austen/novels/emma/vol1/. */
  #parseDirectory(directoryPath: string): ParsedDirectory {
    const segments = directoryPath.split("/").map((text) => this.#parseSegment(text));
    const authorIndex = segments.findIndex(({ hasAuthor }) => hasAuthor);
    const hasAuthor = authorIndex >= 0;
    const titleIndices = [...segments.keys()].filter(
      (index) =>
        index >= authorIndex && isTitle(segments[index].tokens) && parseMarker(segments[index].tokens, 0) === undefined,
    );
    if (titleIndices.length === 0) return { hasAuthor, work: undefined };
    const { text, tokens } = segments[titleIndices.at(-1)!];
    const parentPath = directoryPath
      .split("/", titleIndices.at(-1))
      .map((name) => `${name}/`)
      .join("");
    const part = listPartDesignations(tokens, text).find(({ evidence }) => evidence === Evidence.Marker);
    const title = tokens.slice(0, part?.titleLength);
    const work = this.#createCandidate(
      text,
      title,
      titleIndices.length === 1 && isSpecificTitle(title) ? "" : parentPath,
    );
    return { hasAuthor, work: { ...work, label: parentPath + work.label } };
  }
}
