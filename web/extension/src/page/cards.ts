const DIGIT_GROUPS = /\d+/g;
const SEPARATOR = /^[\s\u200b\u2010-\u2015-]{1,24}$/;
/** Leaves out timestamps and years. */
const ISSUER = /^(2[2-7]|[3-6])/;

export function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const value = Number(digits[digits.length - 1 - place]) * (1 + (place % 2));
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}

/** Where card numbers start and end, also among other numbers. Overlapping candidates become one span. */
export function cardSpans(text: string): [start: number, end: number][] {
  const spans: [number, number][] = [];
  let open: { start: number; digits: string }[] = [];
  let previous = { end: 0, length: 0 };
  for (const { 0: group, index: start } of text.matchAll(DIGIT_GROUPS)) {
    if (previous.length < 3 || !SEPARATOR.test(text.slice(previous.end, start))) open = [];
    open = [...open, { start, digits: "" }].filter(({ digits }) => digits.length + group.length <= 19);
    for (const candidate of open) candidate.digits += group;
    previous = { end: start + group.length, length: group.length };

    const card = open.find(({ digits }) => digits.length >= 13 && ISSUER.test(digits) && passesLuhn(digits));
    if (!card) continue;
    let from = card.start;
    while ((spans.at(-1)?.[1] ?? 0) > from) from = Math.min(from, spans.pop()?.[0] ?? from);
    spans.push([from, previous.end]);
  }
  return spans;
}

export function maskCards(text: string): string {
  return mask(text, cardSpans(text));
}

function mask(text: string, spans: [start: number, end: number][]): string {
  let masked = "";
  let from = 0;
  for (const [start, end] of spans) {
    masked += `${text.slice(from, start)}[card number]`;
    from = end;
  }
  return masked + text.slice(from);
}

/** For each text, the parts of it that belong to a card number, which may go on in the next text. */
export function cardSpansAcross(texts: string[]): [start: number, end: number][][] {
  const spans = cardSpans(texts.join(" "));
  let [offset, next] = [0, 0];
  return texts.map(({ length }) => {
    const own: [number, number][] = [];
    for (let span = spans[next]; span && span[0] < offset + length; span = spans[++next]) {
      own.push([Math.max(0, span[0] - offset), Math.min(length, span[1] - offset)]);
      if (span[1] > offset + length) break;
    }
    offset += length + 1;
    return own;
  });
}

export function maskAcross(texts: string[]): string[] {
  return cardSpansAcross(texts).map((spans, index) => mask(texts[index] ?? "", spans));
}
