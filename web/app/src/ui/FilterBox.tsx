import { Search } from "lucide-react";
import type { ReactNode } from "react";

/** A shorter list is quicker to read than to filter. */
export const WORTH_FILTERING = 9;

interface FilterBoxProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

export function FilterBox({ label, value, onChange }: FilterBoxProps): ReactNode {
  return (
    <div className="filter-box">
      <Search size={16} aria-hidden />
      <input
        className="input"
        role="searchbox"
        aria-label={label}
        placeholder={label}
        autoComplete="off"
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </div>
  );
}

/** The items whose text has every word of the query, in any case. */
export function matching<Item>(items: Item[], query: string, textsOf: (item: Item) => string[]): Item[] {
  const words = query.toLowerCase().match(/\S+/g);
  if (!words) return items;
  return items.filter((item) => {
    const text = textsOf(item).join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
