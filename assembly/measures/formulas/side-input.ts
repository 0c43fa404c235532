/** The first inputs of a program that maps the cells of one text. */
export enum SideInput {
  Value,
  /** The feature's rank within its block, from 1. */
  Rank,
  /** The feature's value in the texts that lack it. Only sums that skip absent cells set it. */
  AbsentValue,
  Length,
}
