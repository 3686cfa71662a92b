/** How many characters `text` is over `limit`. It counts code points, as the server does. */
export function excessOver(limit: number, text: string): number {
  if (text.length <= limit) return 0;
  const pairs = text.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0;
  return Math.max(0, text.length - pairs - limit);
}
