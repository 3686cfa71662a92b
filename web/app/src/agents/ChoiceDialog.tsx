import type { AgentOption, OptionChoice } from "@sidelight/client";
import { Check, Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import "../search/search.css";
import { Dialog } from "../ui/Dialog";
import { matching } from "../ui/FilterBox";
import { isComposing } from "../ui/keys";
import { useListbox } from "../ui/useListbox";

interface ChoiceDialogProps {
  option: AgentOption;
  onChoose: (value: string) => void;
  onClose: () => void;
}

/** For a list that is too long for a menu, as that of models can be. */
export default function ChoiceDialog({ option, onChoose, onClose }: ChoiceDialogProps): ReactNode {
  const [query, setQuery] = useState("");
  const inUse = (choice: OptionChoice): boolean => choice.value === option.value;
  const choices = option.choices.toSorted((left, right) => Number(inUse(right)) - Number(inUse(left)));
  const shown = matching(choices, query, ({ name, value, description = "" }) => [name, value, description]);
  const listbox = useListbox(shown, (choice) => choice.value, query);

  function choose(choice: OptionChoice): void {
    onClose();
    onChoose(choice.value);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event.nativeEvent) || listbox.move(event) || event.key !== "Enter" || !listbox.active) return;
    event.preventDefault();
    choose(listbox.active);
  }

  return (
    <Dialog title={option.name} kind="palette" onClose={onClose}>
      <div className="search-box">
        <span>
          <Search size={16} aria-hidden />
        </span>
        <input
          role="combobox"
          aria-label={option.name}
          aria-expanded={shown.length > 0}
          aria-controls={listbox.id}
          aria-activedescendant={listbox.activeId}
          placeholder={`${option.name}: search ${option.choices.length} choices`}
          autoComplete="off"
          spellCheck={false}
          value={query}
          onChange={(event) => setQuery(event.target.value)}
          onKeyDown={onKeyDown}
        />
      </div>
      <ul className="search-results" id={listbox.id} role="listbox" aria-label="Choices" hidden={!shown.length}>
        {shown.map((choice) => (
          <li key={choice.value} {...listbox.option(choice)} onClick={() => choose(choice)}>
            <span className="truncate">{choice.name}</span>
            <span className="choice-description truncate">{choice.description}</span>
            {inUse(choice) && <Check size={16} role="img" aria-label="In use" />}
          </li>
        ))}
      </ul>
      <p className="search-note" role="status">
        {shown.length === 0 ? `No choice mentions “${query.trim()}”.` : undefined}
      </p>
    </Dialog>
  );
}
