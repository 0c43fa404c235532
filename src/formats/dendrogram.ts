import type { Merge } from "../clustering/linkage.ts";

const [LEFT, RIGHT, UP, DOWN] = [1, 2, 4, 8];
/** The box-drawing character for each bit set of directions. */
const BOX_CHARACTERS = " ───│┘└┴│┐┌┬│┤├┼";

/** Draws a tree in box-drawing characters, one line per leaf in `order`, with the root in column `width` − 1. */
export function formatDendrogramLines(merges: readonly Merge[], order: readonly number[], width: number): string[] {
  const cells = order.map(() => new Uint8Array(width));
  const positions: { line: number; column: number }[] = [];
  for (const [line, leaf] of order.entries()) positions[leaf] = { line, column: 0 };
  const rootHeight = merges.at(-1)?.height || 1;

  for (const { left, right, height } of merges) {
    const children = [positions[left], positions[right]];
    const column = Math.max(1, Math.round((height / rootHeight) * (width - 1)));
    for (const child of children) {
      for (let x = child.column; x < column; x++) {
        cells[child.line][x] |= RIGHT;
        cells[child.line][x + 1] |= LEFT;
      }
    }
    for (let line = children[0].line; line < children[1].line; line++) {
      cells[line][column] |= DOWN;
      cells[line + 1][column] |= UP;
    }
    positions.push({ line: (children[0].line + children[1].line) >> 1, column });
  }
  return cells.map((line) =>
    Array.from(line, (cell) => BOX_CHARACTERS[cell])
      .join("")
      .trimEnd(),
  );
}
