import type { ProgressPart } from "@sidelight/client";
import { Check } from "lucide-react";
import { type ReactNode, use, useEffect, useId, useState } from "react";
import { Spinner } from "../ui/Spinner";
import { PartHome } from "./home";

/** Work can go on after its turn. With no news for this long, it is no longer shown as moving. */
const QUIET_MS = 30_000;

export function ProgressBar({ progress: { message, percent: given } }: { progress: ProgressPart }): ReactNode {
  const labelId = useId();
  const percent = given === undefined ? undefined : Math.floor(Math.min(Math.max(given, 0), 100));
  const moving = useMoving(`${given} ${message}`) && percent !== 100;
  return (
    <div className="progress" data-state={percent === 100 ? "done" : moving ? "moving" : "still"}>
      <p>
        {moving && <Spinner />}
        {percent === 100 && <Check size={14} aria-hidden />}
        <bdi id={labelId}>{message || "Progress"}</bdi>
        <small>{percent === undefined ? !moving && "No recent update" : `${percent}%`}</small>
      </p>
      <div className="progress-bar" role="progressbar" aria-labelledby={labelId} aria-valuenow={percent}>
        <span style={percent === undefined ? undefined : { width: `${percent}%` }} />
      </div>
    </div>
  );
}

/** True while its message is being written, and for a while after the message began or `news` changed. */
function useMoving(news: string): boolean {
  const home = use(PartHome);
  const [heard, setHeard] = useState(() => ({ news, recently: Date.now() - (home?.createdAt ?? 0) < QUIET_MS }));
  if (heard.news !== news) setHeard({ news, recently: true });

  useEffect(() => {
    if (!heard.recently) return undefined;
    const timer = setTimeout(() => setHeard({ ...heard, recently: false }), QUIET_MS);
    return () => clearTimeout(timer);
  }, [heard]);

  return heard.recently || home?.open === true;
}
