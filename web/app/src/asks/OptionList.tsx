import { type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { FilterBox, matching, WORTH_FILTERING } from "../ui/FilterBox";
import { isComposing } from "../ui/keys";

interface OptionListProps {
  labelId: string;
  options: string[];
  chosen: string | undefined;
  onChoose: (option: string | undefined) => void;
}

/** Real radio buttons, so that the arrows move and Enter submits. */
export function OptionList({ labelId, options, chosen, onChoose }: OptionListProps): ReactNode {
  const name = useId();
  const [query, setQuery] = useState("");
  const optionsFor = (text: string): string[] => matching(options, text, (option) => [option]);
  const shown = optionsFor(query);

  function filter(text: string): void {
    const left = optionsFor(text);
    setQuery(text);
    // What is sent must be in sight.
    if (left.length === 1) onChoose(left[0]);
    else if (chosen !== undefined && !left.includes(chosen)) onChoose(undefined);
  }

  function clearOnEscape(event: KeyboardEvent): void {
    if (event.key !== "Escape" || query === "" || isComposing(event.nativeEvent)) return;
    event.preventDefault();
    filter("");
  }

  return (
    <>
      {options.length >= WORTH_FILTERING && (
        <div onKeyDown={clearOnEscape}>
          <FilterBox label={`Filter ${options.length} options`} value={query} onChange={filter} />
        </div>
      )}
      <div
        className="ask-options"
        role="radiogroup"
        aria-labelledby={labelId}
        data-long={options.length >= WORTH_FILTERING}
      >
        {shown.map((option) => (
          <label key={option}>
            <input type="radio" name={name} checked={option === chosen} onChange={() => onChoose(option)} />
            <bdi>{option}</bdi>
          </label>
        ))}
        {shown.length === 0 && <p className="list-note">No option matches.</p>}
      </div>
    </>
  );
}
