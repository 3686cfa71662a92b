import type { ReactNode } from "react";
import { formatCount } from "../format";

export function DiffCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className="diff-counts" title="Lines added and removed">
      <span className="diff-added">+{formatCount(added)}</span>{" "}
      <span className="diff-removed">−{formatCount(removed)}</span>
    </span>
  );
}
