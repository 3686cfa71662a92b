import { Store } from "@sidelight/client";
import { toast } from "../ui/toast";
import { useSelected, useStore } from "../ui/useStore";
import type { MicrophoneUse } from "./MicrophoneUse";

export type VoiceKind = "conversation" | "dictation";

/** The tab's one use of the microphone. */
export const activeVoice = new Store<MicrophoneUse | undefined>(undefined);

const OFF = new Store({ phase: "over" });

/** False too while a bar only says why it ended. */
export function useMicrophoneIsOn(): boolean {
  return useSelected<{ phase: string }, boolean>(useStore(activeVoice)?.status ?? OFF, ({ phase }) => phase !== "over");
}

/** Call it from a click: only then may a page start sound, so the context is made before the code has loaded. */
export function beginVoice(kind: VoiceKind, threadId: string | undefined): void {
  const audio = new AudioContext();
  import("./begin").then(
    ({ begin }) => begin(kind, threadId, audio),
    () => {
      void audio.close();
      toast("Voice could not be loaded. Check your connection, then reload the page.");
    },
  );
}
