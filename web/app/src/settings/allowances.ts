import { type Allowance, SourceList } from "@sidelight/client";
import { api } from "../api";
import { BROWSER_TOOL } from "../browser/devices";
import { connection } from "../session/connection";
import { toastOnFailure } from "../ui/toast";

const SITE_PREFIX = `${BROWSER_TOOL}@`;

interface Allowances {
  tools: Allowance[];
  /** Where ordinary clicks and typing go unasked. */
  sites: (Allowance & { origin: string })[];
}

export const allowances = new SourceList(loadAllowances, connection, []);

async function loadAllowances(): Promise<Allowances> {
  const all = (await api.allowances()).allowances;
  const isSite = ({ tool }: Allowance): boolean => tool.startsWith(SITE_PREFIX);
  return {
    tools: all.filter((allowance) => !isSite(allowance)),
    sites: all.filter(isSite).map((site) => ({ ...site, origin: site.tool.slice(SITE_PREFIX.length) })),
  };
}

export function revokeAllowance(tool: string): void {
  toastOnFailure(api.revokeAllowance(tool).finally(() => void allowances.refresh()));
}
