export const MIN_HEIGHT = 56;
export const MAX_HEIGHT = 1200;
const DEFAULT_HEIGHT = 360;

export function clampHeight(height: number): number {
  return Math.min(MAX_HEIGHT, Math.max(MIN_HEIGHT, Math.round(height)));
}

/** The height of a page before it reports one, and of a page that fills its frame. */
export function fillHeight(asked: number | undefined): number {
  return clampHeight(asked ?? DEFAULT_HEIGHT);
}
