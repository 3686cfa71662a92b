import { Download } from "lucide-react";
import { type ReactNode, type RefObject, useCallback, useMemo } from "react";
import { api } from "../api";
import { formatCounted } from "../format";
import { navigate } from "../router";
import { Button } from "../ui/Button";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { useLoad } from "../ui/useLoad";
import { AuditFilters } from "./AuditFilters";
import { AuditList } from "./AuditList";
import { BACKWARDS } from "./DateFields";
import { adminPath, filterOf, isBackwards, type Query, readQuery } from "./query";

const EXPORTS = [
  ["jsonl", "JSON Lines"],
  ["csv", "CSV"],
] as const;

export function Audit({ search, scroller }: { search: string; scroller: RefObject<HTMLElement | null> }): ReactNode {
  const query = useMemo(() => readQuery(search), [search]);
  const filter = useMemo(() => filterOf(query), [query]);
  // The list stays while the next one loads, so it carries the filter that its further pages need.
  const first = useLoad(useCallback(async () => ({ search, filter, page: await api.audit(filter) }), [search, filter]));
  const isFiltered = Object.values(filter).some((value) => value !== undefined);
  const change = (changes: Query): void => navigate(adminPath("audit", { ...query, ...changes }), { replace: true });
  return (
    <>
      <AuditFilters query={query} onChange={change} />
      <div>
        <div className="audit-bar">
          <p>{first.value && retentionWords(first.value.page.retentionDays)}</p>
          {isFiltered && (
            <Button variant="ghost" size="sm" onClick={() => navigate(adminPath("audit"))}>
              Clear filters
            </Button>
          )}
          {EXPORTS.map(([format, name]) => (
            <a
              key={format}
              className="button button-secondary button-sm"
              href={api.auditExportUrl(filter, format)}
              download
              aria-label={`Export as ${name}`}
              title={`Export ${isFiltered ? "every entry that matches" : "every entry"} as ${name}`}
            >
              <Download aria-hidden />
              {name}
            </a>
          ))}
        </div>
        {isBackwards(query) ? (
          <Notice tone="warning">{BACKWARDS}</Notice>
        ) : (
          <Loaded load={first} what="the audit log">
            {(loaded) =>
              loaded.page.entries.length > 0 ? (
                <AuditList key={loaded.search} first={loaded.page} filter={loaded.filter} scroller={scroller} />
              ) : (
                <p className="card list-note">
                  {loaded.search
                    ? "No entry matches. Clear a filter, or choose more days."
                    : "Nothing yet. Sign-ins, tool calls, approvals and changes to people will be listed here."}
                </p>
              )
            }
          </Loaded>
        )}
      </div>
    </>
  );
}

function retentionWords(days: number | undefined): string {
  return `Entries are kept ${days === undefined ? "for ever" : `for ${formatCounted(days, "day")}`}, even if their thread is deleted.`;
}
