import type { AgentOption } from "@sidelight/client";
import { Ellipsis } from "lucide-react";
import { lazy, type ReactNode, useState } from "react";
import { WORTH_FILTERING } from "../ui/FilterBox";
import { IconButton } from "../ui/IconButton";
import { LazyOverlay } from "../ui/LazyOverlay";
import { Menu, type MenuItem } from "../ui/Menu";
import { PickerButton } from "./PickerButton";
import type { Controls } from "./useControls";

const ChoiceDialog = lazy(() => import("./ChoiceDialog"));

/** The categories that have a picker of their own. */
const PROMINENT = ["mode", "model"];

export function OptionPickers({ controls }: { controls: Controls }): ReactNode {
  const { options, pending, set } = controls;
  const [searchedId, setSearchedId] = useState<string>();
  const searched = options.find((option) => option.id === searchedId);
  const close = (): void => setSearchedId(undefined);
  const prominent = PROMINENT.flatMap(
    (category) => options.find((option) => option.category === category && option.choices.length > 0) ?? [],
  );
  const others = options.filter((option) => !prominent.includes(option));

  function itemsOf(option: AgentOption): MenuItem[] {
    const { id, name, value } = option;
    if (typeof value === "boolean") {
      const onSelect = (): void => set(option, !value);
      return [{ id, label: name, detail: option.description, checked: value, toggle: true, onSelect }];
    }
    if (isLong(option))
      return [{ id, label: `${name}…`, detail: chosenName(option), onSelect: () => setSearchedId(id) }];
    return option.choices.map((choice) => ({
      id: JSON.stringify([id, choice.value]),
      label: choice.name,
      detail: choice.description,
      group: name,
      checked: choice.value === value,
      onSelect: () => set(option, choice.value),
    }));
  }

  function picker(option: AgentOption): ReactNode {
    const { id, name } = option;
    const whole = chosenName(option);
    // Of "vendor/model", the end tells more.
    const chosen = (option.category === "model" && whole.split("/").at(-1)) || whole;
    const button = { label: name, chosen, title: `${name}: ${whole}`, busy: pending === id };
    return isLong(option) ? (
      <PickerButton key={id} {...button} aria-haspopup="dialog" onClick={() => setSearchedId(id)} />
    ) : (
      <Menu
        key={id}
        label={name}
        items={itemsOf(option)}
        trigger={(props) => <PickerButton {...button} {...props} />}
      />
    );
  }

  return (
    <>
      {prominent.map(picker)}
      {others.length > 0 && (
        <Menu
          label="More options"
          items={others.flatMap(itemsOf)}
          trigger={(props) => <IconButton label="More options" icon={Ellipsis} {...props} />}
        />
      )}
      {searched && (
        <LazyOverlay onClose={close}>
          <ChoiceDialog option={searched} onChoose={(value) => set(searched, value)} onClose={close} />
        </LazyOverlay>
      )}
    </>
  );
}

function isLong(option: AgentOption): boolean {
  return option.choices.length >= WORTH_FILTERING;
}

function chosenName({ choices, value }: AgentOption): string {
  return choices.find((choice) => choice.value === value)?.name ?? String(value);
}
