const LONGEST_SPOKEN_CODE = 40;

/** A sentence of inline Markdown as it should be read out. Empty if no word is left. */
export function speakable(markdown: string): string {
  const text = markdown
    .replace(/!\[[^\]]*\]\([^)]*\)|\[\^[^\]]*\]/g, "")
    .replace(/\[([^\]]*)\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\])/g, "$1")
    .replace(/<?\b(?:https?:\/\/|www\.)[^\s<>`]*[^\s<>`.,;:!?)*]>?/g, "")
    .replace(/`+([^`]*)`+/g, (_, code: string) => (code.length > LONGEST_SPOKEN_CODE ? "" : code))
    .replace(/<br\s*\/?>/gi, " ")
    .replace(/\\(?=[^\w\s])/g, "")
    .replace(/(?<=\d) ?\* ?(?=\d)/g, " × ")
    .replace(/\*+|~~|`|\p{Emoji_Presentation}|\p{Extended_Pictographic}\uFE0F/gu, "")
    .replace(/_+/g, " ")
    .replace(/\(\s*\)/g, "")
    .replace(/\s+/g, " ")
    .replace(/ (?=[.,;:!?](?: |$))/g, "")
    .trim();
  return /[\p{L}\p{N}]/u.test(text) ? text : "";
}
