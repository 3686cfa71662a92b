const LINES = 20;

/** Code is drawn in blocks of whole lines, so that as it grows the browser lays out only the last. */
export function piecesOf(code: string): string[] {
  const pieces: string[] = [];
  const lines = code.split(/(?<=\n)/);
  for (let start = 0; start < lines.length; start += LINES) pieces.push(lines.slice(start, start + LINES).join(""));
  return pieces;
}
