import type { UsageReport } from "@sidelight/client";
import { type ReactNode, useCallback } from "react";
import { api } from "../api";
import { formatCount, formatMoment } from "../format";
import { navigate } from "../router";
import { useSession } from "../session/session";
import { Field } from "../ui/Field";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { useLoad } from "../ui/useLoad";
import { BACKWARDS, DateFields } from "./DateFields";
import { GroupBudgets } from "./GroupBudgets";
import { periodChoices, spanOfPeriod } from "./periods";
import { adminPath, dateOf, isBackwards, type Query, readQuery } from "./query";
import { type Measure, MEASURES, UsageTable } from "./UsageTable";

export function Usage({ search }: { search: string }): ReactNode {
  const hasCredits = useSession().credits;
  const query = readQuery(search);
  const report = useLoad(useCallback(() => api.usage(spanOfPeriod(readQuery(search), new Date())), [search]));
  const show = (next: Query): void => navigate(adminPath("usage", next), { replace: true });
  const days = report.value && { from: dateOf(report.value.from), to: dateOf(report.value.to - 1) };
  return (
    <>
      <div className="admin-filters usage-filters">
        <Field label="Period">
          {(control) => (
            <select
              {...control}
              value={query.period ?? ""}
              onChange={({ target }) => show({ period: target.value, ...(target.value === "dates" && days) })}
            >
              {periodChoices(hasCredits).map(([value, label]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </select>
          )}
        </Field>
        {query.period === "dates" && <DateFields query={query} onChange={(change) => show({ ...query, ...change })} />}
      </div>
      {isBackwards(query) ? (
        <Notice tone="warning">{BACKWARDS}</Notice>
      ) : (
        <Loaded load={report} what="usage">
          {(value) => <Report report={value} days={days} hasCredits={hasCredits} />}
        </Loaded>
      )}
    </>
  );
}

interface ReportProps {
  report: UsageReport;
  days: Query | undefined;
  hasCredits: boolean;
}

function Report({ report, days, hasCredits }: ReportProps): ReactNode {
  const priced: Measure[] = hasCredits ? ["credits"] : [];
  const ofModels: Measure[] = ["turns", "inputTokens", "outputTokens"];
  const all: Measure[] = [...ofModels, "calls", ...priced];
  const audit = (filter: Query): string => adminPath("audit", { ...filter, ...days });
  return (
    <div className="usage-report">
      <section aria-label="Totals">
        <p className="admin-caption">{`${formatMoment(report.from)} to ${formatMoment(report.to - 1)}`}</p>
        {report.people.length === 0 ? (
          <p className="card list-note">Nobody used an agent or a tool in this period. Choose a longer one.</p>
        ) : (
          <dl className="card usage-totals">
            <div>
              <dt>Active people</dt>
              <dd>{formatCount(report.people.length)}</dd>
            </div>
            {all.map((measure) => (
              <div key={measure}>
                <dt>{MEASURES[measure].label}</dt>
                <dd>{MEASURES[measure].format(report.people.reduce((sum, row) => sum + row[measure], 0))}</dd>
              </div>
            ))}
          </dl>
        )}
      </section>
      {report.groups.length > 0 && <GroupBudgets budgets={report.groups} />}
      <UsageTable noun="person" rows={report.people} measures={all} pathOf={(person) => audit({ person })} />
      <UsageTable
        noun="agent"
        rows={report.agents}
        measures={[...ofModels, ...priced]}
        pathOf={(agent) => audit({ agent })}
      />
      <UsageTable
        noun="tool"
        rows={report.tools}
        measures={["calls", ...priced]}
        pathOf={(tool) => audit({ action: "call", q: tool })}
      />
    </div>
  );
}
