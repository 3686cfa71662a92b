import { Calculator, ChartArea, Orbit, Table } from "lucide-react";
import type { ReactNode } from "react";
import { SAMPLE_ID, useHasSample } from "../miniapps/apps";
import { appPath } from "../router";
import { useSession } from "../session/session";
import { Logo } from "../ui/Logo";
import { type Suggestion, Suggestions } from "./Suggestions";

const SUGGESTIONS: Suggestion[] = [
  {
    icon: Calculator,
    title: "Try out a mortgage",
    detail: "Slide the rate and the term",
    prompt: "Show me an interactive mortgage calculator, with sliders for the price, the interest rate and the term.",
  },
  {
    icon: ChartArea,
    title: "Chart your savings",
    detail: "Twenty years of interest",
    prompt:
      "Draw a stacked area chart of saving $200 a month at 5% for 20 years, with deposits and interest for each year.",
  },
];

const SAMPLE: Suggestion = {
  icon: Table,
  title: "Work in an app",
  detail: "Open a sample plan",
  path: appPath(SAMPLE_ID),
};

const ORBIT: Suggestion = {
  icon: Orbit,
  title: "See how orbits work",
  detail: "A planet that you can nudge",
  prompt: "Show me an interactive view of a planet orbiting a star, where I can change its speed and watch the orbit.",
};

export function Greeting(): ReactNode {
  const { views } = useSession().settings;
  return (
    <div className="greeting">
      <Logo size={40} />
      <h1>{views ? "What would you like to see?" : "What is on your mind?"}</h1>
      {views && <p>An answer can be a page that you click, drag and play with.</p>}
    </div>
  );
}

export function FirstSuggestions({ threadId }: { threadId: string }): ReactNode {
  const { views } = useSession().settings;
  const third = useHasSample() ? SAMPLE : ORBIT;
  return <Suggestions threadId={threadId} items={views ? [...SUGGESTIONS, third] : []} />;
}
