import { now } from "./clock.ts";

const [AT, ZERO, NINE] = [0x40, 0x30, 0x39];

function isDigit(byte = 0): boolean {
  return byte >= ZERO && byte <= NINE;
}

function numberFrom(bytes: Buffer, start: number): number {
  let value = 0;
  for (let at = start; isDigit(bytes[at]); at++) value = value * 10 + ((bytes[at] as number) - ZERO);
  return value;
}

/** Picks the chunks of one answer out of a socket's bytes. No other frame of a benchmark's chat holds an "@". */
export class Chunks {
  firstAt = NaN;
  private count = 0;
  private isInOrder = true;
  private readonly sentAtMicroseconds: Float64Array;
  private readonly delays: Float64Array;

  constructor(private readonly expected: number) {
    this.sentAtMicroseconds = new Float64Array(expected);
    this.delays = new Float64Array(expected);
  }

  /** Each came once, and in its place. */
  get areIntact(): boolean {
    return this.isInOrder && this.count === this.expected;
  }

  get relayMs(): number[] {
    return [...this.delays.subarray(0, this.count)];
  }

  get text(): string {
    return Array.from(this.sentAtMicroseconds, (sentAt, number) => `${number}@${sentAt} `).join("");
  }

  /** Returns whether the frame had any. */
  read(bytes: Buffer, start: number, end: number): boolean {
    let arrivedAt = 0;
    let isSnapshot: boolean | undefined;
    for (let at = start; at < end; at++) {
      if (bytes[at] !== AT) continue;
      arrivedAt ||= now();
      let first = at;
      while (isDigit(bytes[first - 1])) first--;
      const number = numberFrom(bytes, first);
      // A tab that is behind when the answer ends gets all of it again, as a snapshot.
      if (number < this.count && (isSnapshot ??= bytes.subarray(start, end).includes('"type":"snapshot"'))) continue;
      this.take(number, numberFrom(bytes, at + 1), arrivedAt);
    }
    return arrivedAt > 0;
  }

  private take(number: number, sentAtMicroseconds: number, arrivedAt: number): void {
    if (this.count === 0) this.firstAt = arrivedAt;
    this.isInOrder &&= number === this.count;
    this.sentAtMicroseconds[this.count] = sentAtMicroseconds;
    this.delays[this.count++] = arrivedAt - sentAtMicroseconds / 1000;
  }
}
