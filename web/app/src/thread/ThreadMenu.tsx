import { Ellipsis } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../ui/IconButton";
import { Menu } from "../ui/Menu";
import { type ActedOn, threadActions } from "./threadActions";

export function ThreadMenu({ thread, label }: { thread: ActedOn; label: string }): ReactNode {
  return (
    <Menu
      label={label}
      items={threadActions(thread)}
      trigger={(props) => <IconButton label={label} icon={Ellipsis} {...props} />}
    />
  );
}
