import type { ReactNode } from "react";
import { Dialog } from "../ui/Dialog";
import { Keys } from "./Keys";
import { type Shortcut, SHORTCUTS } from "./shortcuts";

const SECTIONS: Record<string, Omit<Shortcut, "run">[]> = {
  Anywhere: Object.values(SHORTCUTS),
  "In a thread": [
    { label: "Send", keys: ["Enter"] },
    { label: "New line", keys: ["Shift", "Enter"] },
    { label: "List the agent’s commands", keys: ["/"] },
    { label: "Stop the answer, or refuse what is asked", keys: ["Escape"] },
  ],
};

export default function ShortcutsDialog({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" kind="wide" onClose={onClose}>
      {Object.entries(SECTIONS).map(([title, shortcuts]) => (
        <section key={title} className="shortcuts">
          <h3>{title}</h3>
          <dl>
            {shortcuts.map(({ label, keys }) => (
              <div key={label}>
                <dt>{label}</dt>
                <dd>
                  <Keys keys={keys} />
                </dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </Dialog>
  );
}
