import type { ReactNode } from "react";
import { useSession } from "../session/session";
import { Row, Section } from "../shell/Section";
import { Snippet } from "../ui/Snippet";
import "./voice-settings.css";

const EXAMPLE = `[voice]
base_url = "https://api.openai.com/v1"
api_key = "\${OPENAI_API_KEY}"`;

/** Tells an admin how to turn voice on. Once it is on, there is nothing to set. */
export function VoiceSettings(): ReactNode {
  const { voice, person, configFile = "sidelight.toml" } = useSession();
  if (voice || person.role !== "admin") return null;
  return (
    <Section title="Voice">
      <Row
        title="Voice is not set up"
        detail={`To talk with agents and to dictate, name a service with OpenAI’s audio routes, hosted or local, in ${configFile}. Then restart Sidelight.`}
      />
      <div className="voice-example">
        <Snippet>{EXAMPLE}</Snippet>
      </div>
    </Section>
  );
}
