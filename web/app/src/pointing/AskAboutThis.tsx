import type { Quote } from "@sidelight/client";
import { clip } from "@sidelight/frames/dialect";
import { TextQuote } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect } from "react";
import { Button } from "../ui/Button";
import { Floating } from "./Floating";
import type { TextSelection } from "./pointable";

const LABEL_CHARS = 40;

interface AskAboutThisProps {
  selection: TextSelection;
  onAttach: (picks: Omit<Quote, "source">[]) => void;
  onDismiss: () => void;
}

export default function AskAboutThis({ selection: { text, rect }, onAttach, onDismiss }: AskAboutThisProps): ReactNode {
  // A frame keeps its selection when the person turns to something else.
  useEffect(() => {
    const dismissOnPress = ({ target }: PointerEvent): void => {
      if (!(target instanceof Element && target.closest(".point-ask"))) onDismiss();
    };
    addEventListener("pointerdown", dismissOnPress);
    return () => removeEventListener("pointerdown", dismissOnPress);
  }, [onDismiss]);

  function dismissOnEscape(event: KeyboardEvent): void {
    if (event.key !== "Escape") return;
    event.preventDefault();
    onDismiss();
  }

  const label = clip(text.replace(/\s+/g, " "), LABEL_CHARS);
  return (
    <Floating className="point-ask" anchor={rect} onKeyDown={dismissOnEscape}>
      <Button size="sm" icon={TextQuote} onClick={() => onAttach([{ label, text }])}>
        Ask about this
      </Button>
    </Floating>
  );
}
