import { signedOut } from "../api";
import { isOpen, route } from "../router";
import { activeVoice, type VoiceKind } from "./activeVoice";
import { Conversation } from "./Conversation";
import { Dictation } from "./Dictation";

export function begin(kind: VoiceKind, threadId: string | undefined, audio: AudioContext): void {
  if (!isOpen(threadId)) return void audio.close();
  activeVoice.get()?.end();
  const use = kind === "conversation" ? new Conversation(threadId, audio) : new Dictation(threadId, audio);
  activeVoice.set(use);
  void use.start();
}

// The microphone is never left open on a page that has no bar for it.
route.subscribe(() =>
  // By then a conversation knows the thread that it has just made and opened.
  setTimeout(() => {
    const use = activeVoice.get();
    if (use && !isOpen(use.threadId)) use.finish();
  }),
);
signedOut.subscribe(() => activeVoice.get()?.end());
