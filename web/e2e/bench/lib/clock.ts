const ORIGIN = Number(process.hrtime.bigint()) / 1e6 - performance.now();

/** Milliseconds on the machine's monotonic clock, so that two processes can compare them. */
export function now(): number {
  return ORIGIN + performance.now();
}
