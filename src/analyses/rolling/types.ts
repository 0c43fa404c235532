// Positions in the text are word offsets from 0, and every `end` is exclusive.

export interface RollingWindow {
  start: number;
  end: number;
  centre: number;
  /** The nearest and the second-nearest author, by the distance that the option `by` selects. */
  first: string;
  second: string;
  /** The distance to `second` minus the distance to `first`. */
  margin: number;
  /** The three nearest known texts, nearest first. */
  nearest: { text: string; author: string; distance: number }[];
}

/** A range of the text that is attributed to one author. The segments partition the text. */
export interface AuthorSegment {
  author: string;
  start: number;
  end: number;
}

/** The boundary between two segments. */
export interface ChangePoint {
  at: number;
  from: string;
  to: string;
  /** The first words after the boundary, for locating it in the source. */
  excerpt: string;
}

export interface ChapterMark {
  at: number;
  label: string;
}

export interface RollingResult {
  text: string;
  words: number;
  window: number;
  step: number;
  /** The known authors. */
  authors: string[];
  windows: RollingWindow[];
  hands: AuthorSegment[];
  changes: ChangePoint[];
  /** The lines that the option `chapters` matches, or else the files of a text that has several. */
  chapters: ChapterMark[];
}
