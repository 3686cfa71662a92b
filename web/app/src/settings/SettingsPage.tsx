import type { ReactNode } from "react";
import { NotificationSettings } from "../away/NotificationSettings";
import { PhoneSettings } from "../away/PhoneSettings";
import { BrowserSettings } from "../browser/BrowserSettings";
import { SiteSettings } from "../browser/SiteSettings";
import { BudgetRows } from "../credits/BudgetRows";
import { changeSettings, useSession } from "../session/session";
import { DocumentPage } from "../shell/DocumentPage";
import { Row, Section } from "../shell/Section";
import { THEMES } from "../theme/choices";
import { chooseTheme, useThemeChoice } from "../theme/theme";
import { Segmented } from "../ui/Segmented";
import { Switch } from "../ui/Switch";
import { toastOnFailure } from "../ui/toast";
import { VoiceSettings } from "../voice/VoiceSettings";
import { AccountSettings } from "./AccountSettings";
import { AgentSettings } from "./AgentSettings";
import { AllowanceSettings } from "./AllowanceSettings";
import { ApiTokenSettings } from "./ApiTokenSettings";
import { InstructionSettings } from "./InstructionSettings";
import { McpTokenSettings } from "./McpTokenSettings";
import { SectionIndex } from "./SectionIndex";
import { SendingSettings } from "./SendingSettings";
import { ThreadSettings } from "./ThreadSettings";
import { useLinkedSection } from "./useLinkedSection";

export default function SettingsPage(): ReactNode {
  const { settings, person, abilities, credits } = useSession();
  const isOwner = person.origin === "owner";
  const theme = useThemeChoice();
  useLinkedSection();
  return (
    <DocumentPage title="Settings">
      <SectionIndex />
      {!isOwner && <AccountSettings />}
      {credits && (
        <Section title="Credits">
          <BudgetRows />
        </Section>
      )}
      <Section title="Display">
        <Row title="Theme" detail="For this browser. Views follow it.">
          <Segmented label="Theme" choices={THEMES} value={theme} onChange={chooseTheme} />
        </Row>
        <Row title="Show views" detail="When this is off, only the plain tool row is left where a view would be.">
          <Switch
            label="Show views"
            on={settings.views}
            onChange={(views) => toastOnFailure(changeSettings({ views }))}
          />
        </Row>
      </Section>
      <InstructionSettings />
      <NotificationSettings />
      <PhoneSettings />
      <VoiceSettings />
      <ThreadSettings />
      <AgentSettings />
      <BrowserSettings />
      {abilities.browser && <SiteSettings />}
      <AllowanceSettings />
      <SendingSettings />
      <McpTokenSettings />
      <ApiTokenSettings />
      {isOwner && <AccountSettings />}
    </DocumentPage>
  );
}
