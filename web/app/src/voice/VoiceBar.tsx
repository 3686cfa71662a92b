import { Mic, MicOff, Pause, SkipForward, X } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { focusComposer } from "../composer/draft";
import { Button } from "../ui/Button";
import { IconButton } from "../ui/IconButton";
import { Notice } from "../ui/Notice";
import { useStore } from "../ui/useStore";
import { beginVoice } from "./activeVoice";
import { LevelMeter } from "./LevelMeter";
import type { MicrophoneUse, Phase, VoiceStatus } from "./MicrophoneUse";
import { useFirstEscape } from "./useFirstEscape";
import "./voice.css";

const PHASES: Record<Exclude<Phase, "over">, { label: string; hint?: string }> = {
  starting: { label: "Starting", hint: "Allow the microphone if your browser asks" },
  listening: { label: "Listening" },
  muted: { label: "Muted" },
  hearing: { label: "Hearing you" },
  transcribing: { label: "Transcribing" },
  thinking: { label: "Thinking" },
  speaking: { label: "Speaking", hint: "Talk to interrupt" },
  browsing: { label: "In your browser", hint: "What you say is queued" },
  asking: { label: "Tap to answer", hint: "A spoken answer does not count" },
  reconnecting: { label: "Reconnecting" },
};

export default function VoiceBar({ voice, takesEscape }: { voice: MicrophoneUse; takesEscape: boolean }): ReactNode {
  const { phase, muted = false, skippable, problem, clock } = useStore(voice.status);
  const { listener } = voice;
  const talking = voice.kind === "conversation";

  function finish(): void {
    voice.finish();
    focusComposer();
  }

  function skip(): void {
    voice.skip();
    focusComposer();
  }

  useFirstEscape(takesEscape, finish);
  // The button that began it has gone, and the focus with it.
  useEffect(focusComposer, [voice]);

  if (phase === "over") {
    const actions = (
      <div className="voice-actions">
        <Button size="sm" onClick={() => beginVoice(voice.kind, voice.threadId)}>
          Try again
        </Button>
        <IconButton label="Dismiss" icon={X} onClick={finish} />
      </div>
    );
    return (
      <Notice tone="warning" action={actions}>
        {problem}
      </Notice>
    );
  }

  const { label, hint } = PHASES[phase];
  const retry = listener.problem && (
    <Button size="sm" onClick={() => listener.retry()}>
      Try again
    </Button>
  );
  return (
    <>
      {problem && (
        <Notice tone="warning" action={retry}>
          {problem}
        </Notice>
      )}
      {/* No live region: a screen reader would speak each change into the microphone. */}
      <section className="voice-bar" aria-label={talking ? "Voice" : "Dictation"} data-phase={phase}>
        <LevelMeter level={listener.level} />
        <p className="voice-state">
          <strong>{label}</strong>
          {!muted && <span>{hint ?? (talking ? "" : "Your words go into the message")}</span>}
        </p>
        {skippable && <IconButton label="Skip" icon={SkipForward} onClick={skip} />}
        {clock && <Elapsed {...clock} />}
        {talking && (
          <IconButton
            label="Mute"
            icon={muted ? MicOff : Mic}
            pressed={muted}
            disabled={phase === "starting"}
            onClick={() => listener.setMuted(!muted)}
          />
        )}
        <Button size="sm" aria-keyshortcuts="Escape" onClick={finish}>
          {talking ? "End" : "Done"}
        </Button>
      </section>
    </>
  );
}

function Elapsed({ seconds, paused }: NonNullable<VoiceStatus["clock"]>): ReactNode {
  return (
    <span
      className="voice-clock"
      role="timer"
      aria-label="Time"
      title={paused ? "The clock is paused while your browser works" : undefined}
    >
      {paused && <Pause size={12} aria-hidden />}
      {paused && "Paused "}
      {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, "0")}
    </span>
  );
}
