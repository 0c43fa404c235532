/** The kernels index cells with 32 bits, and store 12 bytes for each within 4 GiB. */
export const MAX_CELL_COUNT = 300_000_000;

/** The kernels store several numbers for every column, even an empty one. */
export const MAX_COLUMN_COUNT = 2 ** 24;

/** The largest distance that can be clustered. Ward's method sums squares, which must not overflow. */
export const MAX_DISTANCE = 1e100;
