/** An element's number in its document. The worker's letters for the document make a ref of it. */
export type Key = number;

/** Stands for the whole document. */
export const DOCUMENT: Key = 0;
