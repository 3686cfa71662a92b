import { ChevronDown, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Button } from "../ui/Button";
import "./agent-bar.css";

interface PickerButtonProps extends ComponentProps<"button"> {
  /** What is being picked. */
  label: string;
  chosen: string;
  icon?: LucideIcon;
  busy?: boolean;
  /** Leaves out the arrow. */
  quiet?: boolean;
}

export function PickerButton({ label, chosen, quiet = false, ...rest }: PickerButtonProps): ReactNode {
  return (
    <Button variant="ghost" size="sm" className="picker" aria-label={`${label}: ${chosen}`} {...rest}>
      <span className="truncate">{chosen}</span>
      {!quiet && <ChevronDown className="picker-arrow" size={14} aria-hidden />}
    </Button>
  );
}
