import { type ReactNode, useEffect, useRef, useState } from "react";
import { excessOver } from "../composer/length";
import { formatCounted } from "../format";
import { useRoute } from "../router";
import { changeSettings, useSession } from "../session/session";
import { Section } from "../shell/Section";
import { Button } from "../ui/Button";
import { useAction } from "../ui/useAction";
import { useStore } from "../ui/useStore";
import { INSTRUCTIONS_ID, unsavedInstructions } from "./instructions";
import "./settings.css";

export function InstructionSettings(): ReactNode {
  const { settings, limits } = useSession();
  const text = useStore(unsavedInstructions) ?? settings.instructions;
  const [saved, setSaved] = useState(false);
  const { busy, problem, run, clear } = useAction();
  const field = useRef<HTMLTextAreaElement>(null);
  const route = useRoute();
  const changed = text !== settings.instructions;
  const excess = excessOver(limits.instructionsChars, text);
  const trouble = excess > 0 ? `This is ${formatCounted(excess, "character")} too long.` : problem;

  useEffect(() => {
    if (location.hash === `#${INSTRUCTIONS_ID}`) field.current?.focus();
  }, [route]);

  async function save(): Promise<void> {
    await changeSettings({ instructions: text });
    unsavedInstructions.update((typed) => (typed === text ? undefined : typed));
    setSaved(true);
    field.current?.focus();
  }

  return (
    <Section
      id={INSTRUCTIONS_ID}
      title="Personal instructions"
      lead="Every agent is told this, in all your threads: who you are, and how you like to be answered."
    >
      <div className="instructions">
        <textarea
          ref={field}
          className="input"
          aria-label="Personal instructions"
          aria-describedby="instructions-state"
          aria-invalid={excess > 0 || undefined}
          placeholder="I work in finance. Keep answers short, and use metric units."
          dir="auto"
          value={text}
          onChange={(event) => {
            clear();
            unsavedInstructions.set(event.target.value);
          }}
        />
        <p id="instructions-state" role="status" className={trouble ? "field-problem" : "field-hint"}>
          {trouble ?? (changed ? "Not saved yet" : saved && "Saved")}
        </p>
        {changed && (
          <Button size="sm" variant="ghost" onClick={() => unsavedInstructions.set(undefined)}>
            Discard
          </Button>
        )}
        <Button
          size="sm"
          variant={changed ? "primary" : "secondary"}
          busy={busy}
          disabled={!changed || excess > 0}
          onClick={() => run(save)}
        >
          Save
        </Button>
      </div>
    </Section>
  );
}
