// Parts that point at something: a file, or an address.

import type { FilePart } from "@sidelight/client";
import { ArrowUpRight, FileText, Link2, type LucideIcon, Mail, Phone } from "lucide-react";
import type { ReactNode } from "react";
import { CopyButton } from "../ui/CopyButton";

const SCHEMES = new Map([
  ["http:", Link2],
  ["https:", Link2],
  ["mailto:", Mail],
  ["tel:", Phone],
]);

/** Short of room, it gives up the folders before the name. */
export function Path({ path }: { path: string }): ReactNode {
  const nameStart = Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\"), 0);
  return (
    <span className="path" title={path}>
      <span className="truncate">{path.slice(0, nameStart)}</span>
      <span className="truncate">{path.slice(nameStart)}</span>
    </span>
  );
}

export function FileReference({ file: { path, lines = [] } }: { file: FilePart }): ReactNode {
  const [first, last = first] = lines;
  return (
    <p className="reference">
      <FileText size={14} aria-hidden />
      <Path path={path} />{" "}
      {first !== undefined && <small>{first === last ? `line ${first}` : `lines ${first}–${last}`}</small>}
      <CopyButton label="Copy path" getText={() => (first === undefined ? path : `${path}:${first}`)} />
    </p>
  );
}

/** The agent writes the title, so where the link leads is always beside it. */
export function LinkReference({
  url: address,
  title,
  icon,
}: {
  url: string;
  title: string;
  icon?: LucideIcon;
}): ReactNode {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const schemeIcon = url && SCHEMES.get(url.protocol);
  if (!url || !schemeIcon) return <p className="rich-fallback">{title || address}</p>;
  const Icon = icon ?? schemeIcon;
  const place = url.host || url.pathname;
  return (
    <a className="reference" href={url.href} title={url.href} target="_blank" rel="noopener noreferrer">
      <Icon size={14} aria-hidden />
      <bdi className="truncate">{title || (url.host ? url.host + url.pathname.replace(/\/$/, "") : place)}</bdi>{" "}
      {title && <small>{place}</small>}
      <ArrowUpRight size={14} aria-hidden />
    </a>
  );
}
