import { Ellipsis, Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { openDialog } from "../shell/dialogs";
import { IconButton } from "../ui/IconButton";
import { Menu } from "../ui/Menu";

interface ThreadMenuProps {
  threadId: string;
  title: string;
  label: string;
}

export function ThreadMenu({ threadId, title, label }: ThreadMenuProps): ReactNode {
  const open = (kind: "rename" | "delete"): void => openDialog.set({ kind, threadId, title });
  return (
    <Menu
      label={label}
      items={[
        { id: "rename", label: "Rename", icon: Pencil, onSelect: () => open("rename") },
        { id: "delete", label: "Delete", icon: Trash2, danger: true, onSelect: () => open("delete") },
      ]}
      trigger={(props) => <IconButton label={label} icon={Ellipsis} {...props} />}
    />
  );
}
