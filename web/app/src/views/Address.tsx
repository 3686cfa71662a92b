import type { ReactNode } from "react";

/** An address, with its host picked out, for a person to judge. */
export function Address({ url }: { url: URL }): ReactNode {
  const rest = url.pathname + url.search + url.hash;
  return (
    <span className="view-address" title={url.href}>
      {url.protocol}//<strong>{url.host}</strong>
      {rest === "/" ? "" : rest}
    </span>
  );
}
