import type { Connection } from "@sidelight/client";

type Frames = Pick<Connection, "onFrame">;

/** The socket's frames, for a `SourceList` that also goes out of date when this thread's agent changes. */
export function agentFrames(frames: Frames, threadId: string): Frames {
  return {
    onFrame: (listener) =>
      frames.onFrame((frame) => {
        const changed = frame.type === "agentChanged" && frame.threadId === threadId;
        listener(changed ? { type: "refresh" } : frame);
      }),
  };
}
