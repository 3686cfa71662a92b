// Seeded conversations whose words follow Zipf's law, as those of a real language do.

const VOCABULARY = 50_000;
const SYLLABLES = [..."bdfghklmnprstvw"].flatMap((consonant) => [..."aeiou"].map((vowel) => consonant + vowel));
const CODE_SHARE = 0.2;

/** No two ranks share a word, and the commonest words are the shortest. */
export function wordOfRank(rank: number): string {
  let word = "";
  for (let rest = rank; rest > 0; rest = Math.floor((rest - 1) / SYLLABLES.length)) {
    word += SYLLABLES[(rest - 1) % SYLLABLES.length];
  }
  return `${word}${"nrst"[rank % 4]}`;
}

export class Corpus {
  private state = 1;
  private clock = Date.UTC(2025, 0, 1);
  private readonly words = Array.from({ length: VOCABULARY }, (_, index) => wordOfRank(index + 1));

  /** The body of an import. Its last message ends with `closing`. */
  thread(length: number, closing = ""): string {
    const messages = Array.from({ length }, (_, index) => {
      const isAnswer = index % 2 === 1;
      const text = isAnswer ? this.answer() : this.paragraph();
      return {
        id: `m${index}`,
        role: isAnswer ? "assistant" : "user",
        parts: [{ kind: "text", text: index === length - 1 ? `${text}\n\n${closing}` : text }],
        createdAt: (this.clock += 60_000),
        open: false,
        ending: isAnswer ? { reason: "done" } : undefined,
      };
    });
    return JSON.stringify({ format: "sidelight-thread", version: 1, title: this.phrase(4), messages });
  }

  private answer(): string {
    const blocks = this.some(1, 4, () => this.paragraph());
    if (this.random() < CODE_SHARE) blocks.push(this.code());
    return blocks.join("\n\n");
  }

  paragraph(): string {
    return this.some(1, 4, () => `${this.phrase(18).replace(/^./, (first) => first.toUpperCase())}.`).join(" ");
  }

  private code(): string {
    const line = (): string => `  const ${this.word()} = ${this.word()}.${this.word()}("${this.word()}", 42);`;
    return ["```ts", `function ${this.word()}() {`, ...this.some(3, 14, line), "}", "```"].join("\n");
  }

  phrase(mostWords: number): string {
    return this.some(3, mostWords, () => this.word()).join(" ");
  }

  /** The logarithm of the rank is uniform, so a word's frequency is about the inverse of its rank. */
  private word(): string {
    return this.words[Math.floor(VOCABULARY ** this.random()) - 1] ?? "";
  }

  private some(least: number, most: number, make: () => string): string[] {
    return Array.from({ length: least + Math.floor(this.random() * (most - least + 1)) }, make);
  }

  /** Park and Miller's generator. */
  private random(): number {
    this.state = (this.state * 48_271) % 2_147_483_647;
    return this.state / 2_147_483_647;
  }
}
