import type { Dispersion } from "../shared/dispersion/dispersion.ts";

export interface ZetaWord {
  word: string;
  /** Craig's Zeta, p − q. */
  craig: number;
  /** Eder's Zeta, (p − q) / (p + q). */
  eder: number;
  /** p and q: the fractions of the primary and of the secondary slices that contain the word. */
  primary: number;
  secondary: number;
  /** Over the works of the side that prefers the word. Null if that side has only one. */
  dispersion: Dispersion | null;
}

export interface ZetaSide {
  /** The label, or "the rest". */
  label: string;
  texts: number;
  slices: number;
}

/** A slice, with the fractions of its distinct words that are preferred and avoided: the axes of Craig's plot. */
export interface ZetaSlice {
  text: string;
  side: "primary" | "secondary";
  start: number;
  preferred: number;
  avoided: number;
}

export interface ZetaResult {
  /** The score that selected and sorted the words. */
  method: "craig" | "eder";
  primary: ZetaSide;
  secondary: ZetaSide;
  /** The words that the primary side prefers and avoids, by descending absolute score. */
  preferred: ZetaWord[];
  avoided: ZetaWord[];
  slices: ZetaSlice[];
}
