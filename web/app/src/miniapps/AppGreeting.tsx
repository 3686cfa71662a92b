import type { MiniApp } from "@sidelight/client";
import { Eye, Lightbulb, TrendingUp, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { useAgents } from "../agents/agents";
import type { Suggestion } from "../thread/Suggestions";
import { AppIcon } from "./AppIcon";

const FOR_ANY_APP: Suggestion[] = [
  {
    icon: Eye,
    title: "Explain this screen",
    detail: "What it shows, and what stands out",
    prompt: "Look at what I have open in the app. Explain what it shows, and what stands out.",
  },
  {
    icon: Wrench,
    title: "See what the agent can do",
    detail: "The actions that this app offers",
    prompt: "What can you do for me in this app? List its actions, and do not run any yet.",
  },
];

const FOR_THE_SAMPLE: Suggestion[] = [
  {
    icon: Eye,
    title: "Sum up the plan",
    detail: "The agent reads what you see",
    prompt: "Read the plan that I have open, and sum it up in three sentences.",
  },
  {
    icon: TrendingUp,
    title: "Try faster growth",
    detail: "Approve it, and watch the table change",
    prompt:
      "Raise the plan’s growth in new customers by four percentage points, then read it again and tell me what changed.",
  },
  {
    icon: Lightbulb,
    title: "Find the weak spot",
    detail: "Which assumption matters most",
    prompt: "Read the plan. Which assumption does its result depend on most? Change nothing.",
  },
];

export function suggestionsFor(app: MiniApp | undefined): Suggestion[] {
  if (!app) return [];
  return app.sample ? FOR_THE_SAMPLE : FOR_ANY_APP;
}

export function AppGreeting({ app }: { app: MiniApp | undefined }): ReactNode {
  const hasAgent = useAgents().agents.length > 0;
  return (
    <div className="greeting">
      {app && (
        <>
          <span className="placeholder-icon">
            <AppIcon app={app} size={20} />
          </span>
          <h2>Ask about {app.name}</h2>
          <p>
            {hasAgent
              ? app.description || "Once the app is connected, the agent can read what you see and act for you."
              : "The app works as it is. With a model, an agent can read it and act in it for you."}
          </p>
        </>
      )}
    </div>
  );
}
