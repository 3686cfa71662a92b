import type { Quote } from "@sidelight/client";
import { Layers, TextQuote, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from "react";
import { keyOf } from "../composer/quotes";
import { IconButton } from "../ui/IconButton";
import "./quotes.css";

/** More than this merge into one. */
const MOST_CHIPS = 3;

export interface QuoteChipsProps {
  quotes: Quote[];
  /** With it, each can be removed. */
  onRemove?: (quotes: Quote[]) => void;
}

interface Chip {
  key: string;
  label: string;
  quotes: Quote[];
}

/** A chip opens to show what the agent is given. */
export default function QuoteChips({ quotes, onRemove }: QuoteChipsProps): ReactNode {
  const [openKey, setOpenKey] = useState<string>();
  const opener = useRef<HTMLElement>(undefined);
  const detailsId = useId();
  const chips = chipsOf(quotes);
  const open = chips.find(({ key }) => key === openKey);
  if (openKey !== undefined && !open) setOpenKey(undefined);

  function closeOnEscape(event: KeyboardEvent): void {
    if (event.key !== "Escape" || !open) return;
    event.preventDefault();
    setOpenKey(undefined);
    opener.current?.focus();
  }

  return (
    <div className="quotes" onKeyDown={closeOnEscape}>
      <ul className="quote-chips" aria-label="Picks">
        {chips.map((chip) => (
          <li key={chip.key} className="quote-chip">
            <button
              type="button"
              aria-expanded={chip === open}
              aria-controls={chip === open ? detailsId : undefined}
              onClick={({ currentTarget }) => {
                opener.current = currentTarget;
                setOpenKey(chip === open ? undefined : chip.key);
              }}
            >
              {chip.quotes.length > 1 ? <Layers size={14} aria-hidden /> : <TextQuote size={14} aria-hidden />}
              <bdi className="truncate">{chip.label}</bdi>
            </button>
            {onRemove && <IconButton label={`Remove ${chip.label}`} icon={X} onClick={() => onRemove(chip.quotes)} />}
          </li>
        ))}
      </ul>
      {open && (
        <ul className="quote-details" id={detailsId} aria-label={open.label} tabIndex={0}>
          {open.quotes.map((quote, index) => (
            <QuoteDetail key={index} quote={quote} onRemove={open.quotes.length > 1 ? onRemove : undefined} />
          ))}
        </ul>
      )}
    </div>
  );
}

function QuoteDetail({ quote, onRemove }: { quote: Quote; onRemove?: (quotes: Quote[]) => void }): ReactNode {
  return (
    <li>
      <div className="quote-heading">
        <bdi className="truncate">{quote.label}</bdi>
        <small className="truncate">{quote.source}</small>
        {onRemove && <IconButton label={`Remove ${quote.label}`} icon={X} onClick={() => onRemove([quote])} />}
      </div>
      {quote.text !== quote.label && <p>{quote.text}</p>}
      {quote.data !== undefined && <code>{JSON.stringify(quote.data)}</code>}
    </li>
  );
}

function chipsOf(quotes: Quote[]): Chip[] {
  if (quotes.length <= MOST_CHIPS) {
    return quotes.map((quote, index) => ({ key: index + keyOf(quote), label: quote.label, quotes: [quote] }));
  }
  const sources = new Set(quotes.map(({ source }) => source));
  const from = sources.size === 1 ? [...sources].join() : `${sources.size} places`;
  return [{ key: "merged", label: `${quotes.length} picks from ${from}`, quotes }];
}
