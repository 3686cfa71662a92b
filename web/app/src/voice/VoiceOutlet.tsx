import { lazy, type ReactNode, useCallback } from "react";
import { LazyOverlay } from "../ui/LazyOverlay";
import { useStore } from "../ui/useStore";
import { activeVoice } from "./activeVoice";

const VoiceBar = lazy(() => import("./VoiceBar"));

/** Above the composer. While an ask is shown, Escape is the ask's. */
export function VoiceOutlet({ asking }: { asking: boolean }): ReactNode {
  const voice = useStore(activeVoice);
  const end = useCallback(() => voice?.end(), [voice]);
  if (!voice) return null;
  return (
    <LazyOverlay onClose={end}>
      <VoiceBar voice={voice} takesEscape={!asking} />
    </LazyOverlay>
  );
}
