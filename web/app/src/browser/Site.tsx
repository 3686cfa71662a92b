import type { ReactNode } from "react";
import { cautionsAbout, pageAt, splitAtHost } from "../asks/address";
import { Notice } from "../ui/Notice";

export function hostOf(origin: string): string {
  return pageAt(origin)?.host ?? origin;
}

/** The whole address, with its host picked out. */
export function Site({ address }: { address: string }): ReactNode {
  const url = pageAt(address);
  const [before, host, after] = url ? splitAtHost(url) : ["", address, ""];
  return (
    <span className="step-site" dir="ltr">
      {before}
      <strong>{host}</strong>
      {after !== "/" && after}
    </span>
  );
}

export function SiteCautions({ origin }: { origin: string }): ReactNode {
  const url = pageAt(origin);
  const cautions = url ? cautionsAbout(url) : [];
  return cautions.length > 0 && <Notice tone="warning">{cautions.join(" ")}</Notice>;
}
