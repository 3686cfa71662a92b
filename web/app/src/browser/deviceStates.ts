import type { DeviceState } from "@sidelight/client";

interface StateWords {
  label: string;
  meaning: string;
  tone?: "success" | "warning";
}

const STATES: Record<DeviceState, StateWords> = {
  connected: { label: "Connected", tone: "success", meaning: "Ready for tasks." },
  asleep: { label: "Asleep", meaning: "It sleeps between tasks, and a push message wakes it for the next." },
  offline: {
    label: "Offline",
    tone: "warning",
    meaning: "It is closed or cannot reach this server. Open it, and it connects by itself.",
  },
  paused: {
    label: "Paused",
    tone: "warning",
    meaning: "It takes no tasks until you turn off Pause in the extension.",
  },
};

export function describeState(state: DeviceState): StateWords {
  return STATES[state] ?? { label: state, meaning: "" };
}
