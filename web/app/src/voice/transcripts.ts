/** How transcription models write down a sound: `[coughs]`, `(door closes)`, `*sniff*`. */
const SOUND = /\[[^\]]*\]|\([^)]*\)|\*[^*]*\*/g;
/** Whisper also hears "you" in a breath. */
const FILLER = /^(u+[hm]+|h*m+|mhm|a+h+|er+m?|huh|ahem|coughs?|you)$/;
const VERDICT = /^(yes|yeah|yep|no|nope|ok|okay|sure|allow|approved?|confirm|deny|go|ahead|do|it|please)$/;
const SHORTEST_ECHO = 4;

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** True if it holds no word that was meant. */
export function isNoise(transcript: string): boolean {
  return wordsOf(transcript.replace(SOUND, " ")).every((word) => FILLER.test(word));
}

/** True if it is only a try at answering an ask, which would mean nothing to the agent later. */
export function isVerdict(transcript: string): boolean {
  return wordsOf(transcript).every((word) => VERDICT.test(word));
}

/** True if the microphone only caught the loudspeaker. A few words may be the person's choice among those offered. */
export function isEcho(transcript: string, played: string): boolean {
  const heard = wordsOf(transcript);
  return heard.length >= SHORTEST_ECHO && ` ${wordsOf(played).join(" ")} `.includes(` ${heard.join(" ")} `);
}
