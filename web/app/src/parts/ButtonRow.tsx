import type { Button as ButtonPart } from "@sidelight/client";
import { Check } from "lucide-react";
import { type ReactNode, use, useState } from "react";
import { api } from "../api";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { PartHome } from "./home";

export function ButtonRow({ threadId, buttons }: { threadId: string; buttons: ButtonPart[] }): ReactNode {
  const home = use(PartHome);
  const { busy, problem, run } = useAction();
  const [lastPressed, setLastPressed] = useState<string>();

  function press(buttonId: string): void {
    if (!home || busy) return;
    setLastPressed(buttonId);
    run(() => api.press(threadId, home.id, buttonId));
  }

  return (
    <>
      <div className="rich-buttons">
        {buttons.map(({ id, label, style, pressed, repeatable }, index) => {
          const spent = pressed && !repeatable;
          return (
            <Button
              key={index}
              variant={spent ? "secondary" : style}
              icon={spent ? Check : undefined}
              busy={busy && id === lastPressed}
              disabled={spent || !home || home.replaced}
              title={spent ? "This has been pressed" : undefined}
              // The second half of a double click must not press a button that takes this one's place.
              onClick={(event) => (event.detail < 2 || (repeatable && id === lastPressed)) && press(id)}
            >
              {label}
            </Button>
          );
        })}
      </div>
      {problem && <Notice tone="danger">{problem}</Notice>}
    </>
  );
}
