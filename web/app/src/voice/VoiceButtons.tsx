import { AudioLines, Mic } from "lucide-react";
import type { ReactNode } from "react";
import { useSession } from "../session/session";
import { IconButton } from "../ui/IconButton";
import { beginVoice, useMicrophoneIsOn } from "./activeVoice";
import "./voice-buttons.css";

interface VoiceButtonsProps {
  threadId: string | undefined;
  /** There is an agent to talk to. */
  canTalk: boolean;
}

/** In the composer. While the microphone is in use, the bar has the controls. */
export function VoiceButtons({ threadId, canTalk }: VoiceButtonsProps): ReactNode {
  const inUse = useMicrophoneIsOn();
  if (!useSession().voice || inUse) return null;
  return (
    <>
      <IconButton label="Dictate" icon={Mic} onClick={() => beginVoice("dictation", threadId)} />
      {canTalk && (
        <IconButton
          className="voice-start"
          label="Voice"
          icon={AudioLines}
          onClick={() => beginVoice("conversation", threadId)}
        />
      )}
    </>
  );
}
