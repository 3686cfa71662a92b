import { Calculator, ChartArea, type LucideIcon, Orbit } from "lucide-react";
import type { ReactNode } from "react";
import { useAgents } from "../agents/agents";
import { focusComposer } from "../composer/draft";
import { send } from "../composer/outbox";
import { useSession } from "../session/session";
import { Logo } from "../ui/Logo";

const SUGGESTIONS: { icon: LucideIcon; title: string; detail: string; prompt: string }[] = [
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
  {
    icon: Orbit,
    title: "See how orbits work",
    detail: "A planet that you can nudge",
    prompt:
      "Show me an interactive view of a planet orbiting a star, where I can change its speed and watch the orbit.",
  },
];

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

export function Suggestions({ threadId }: { threadId: string }): ReactNode {
  const { views } = useSession().settings;
  const hasAgent = useAgents().agents.length > 0;

  function choose(prompt: string): void {
    send(threadId, prompt);
    focusComposer();
  }

  return (
    <div className="suggestions column">
      {views && hasAgent && (
        <ul aria-label="Suggestions">
          {SUGGESTIONS.map(({ icon: Icon, title, detail, prompt }) => (
            <li key={title}>
              <button type="button" onClick={() => choose(prompt)}>
                <Icon size={16} aria-hidden />
                <strong>{title}</strong>
                <span>{detail}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
