import { Check, Plus } from "lucide-react";
import type { ReactNode } from "react";

interface GroupChoicesProps {
  offered: string[];
  chosen: string[];
  onChange: (groups: string[]) => void;
}

export function GroupChoices({ offered, chosen, onChange }: GroupChoicesProps): ReactNode {
  return (
    <fieldset className="group-choices">
      <legend>Groups</legend>
      {offered.length === 0 && (
        <p className="field-hint">
          None yet. Add <code>[groups.NAME]</code> to the configuration file to choose who may use what.
        </p>
      )}
      {offered.map((group) => {
        const isChosen = chosen.includes(group);
        const Icon = isChosen ? Check : Plus;
        return (
          <label key={group}>
            <input
              className="unseen-input"
              type="checkbox"
              checked={isChosen}
              onChange={() => onChange(isChosen ? chosen.filter((name) => name !== group) : [...chosen, group])}
            />
            <Icon size={14} aria-hidden />
            <span className="truncate">{group}</span>
          </label>
        );
      })}
    </fieldset>
  );
}
