import { LogOut, Monitor, Moon, Sun } from "lucide-react";
import type { ReactNode } from "react";
import { changeSettings, signOut, useSession } from "../session/session";
import { DocumentPage } from "../shell/DocumentPage";
import { chooseTheme, type ThemeChoice, useThemeChoice } from "../theme/theme";
import { Button } from "../ui/Button";
import { type Choice, Segmented } from "../ui/Segmented";
import { toastOnFailure } from "../ui/toast";
import { AgentSettings } from "./AgentSettings";
import { AllowanceSettings } from "./AllowanceSettings";
import { Row, Section } from "./Section";
import "./settings.css";

const THEMES: Choice<ThemeChoice>[] = [
  { value: "system", label: "System", icon: Monitor },
  { value: "light", label: "Light", icon: Sun },
  { value: "dark", label: "Dark", icon: Moon },
];

export default function SettingsPage(): ReactNode {
  const { settings, version } = useSession();
  const theme = useThemeChoice();
  return (
    <DocumentPage title="Settings">
      <Section title="Display">
        <Row title="Theme" detail="For this browser. Views follow it.">
          <Segmented label="Theme" choices={THEMES} value={theme} onChange={chooseTheme} />
        </Row>
        <Row title="Show views" detail="When this is off, only the plain tool row is left where a view would be.">
          <button
            type="button"
            className="switch"
            role="switch"
            aria-label="Show views"
            aria-checked={settings.views}
            onClick={() => toastOnFailure(changeSettings({ views: !settings.views }))}
          />
        </Row>
      </Section>
      <AgentSettings />
      <AllowanceSettings />
      <Section title="This browser">
        <Row title="Signed in" detail={`Sidelight ${version} at ${location.host}`}>
          <Button size="sm" icon={LogOut} onClick={() => toastOnFailure(signOut())}>
            Sign out
          </Button>
        </Row>
      </Section>
    </DocumentPage>
  );
}
