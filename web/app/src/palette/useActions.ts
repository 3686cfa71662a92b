import type { AgentList, Thread } from "@sidelight/client";
import {
  AppWindow,
  Archive,
  AudioLines,
  Bot,
  Inbox,
  Keyboard,
  Mic,
  NotebookPen,
  PanelLeft,
  Plug,
  ScrollText,
  Settings,
  SquarePen,
  SunMoon,
  Upload,
  Users,
  Wrench,
} from "lucide-react";
import { agentDetail, defaultAgent, findAgent, pickedAgent, useAgents } from "../agents/agents";
import { api } from "../api";
import { pickImport } from "../archive/importThread";
import { useApps } from "../miniapps/apps";
import { appPath, isOpen, navigate } from "../router";
import { useIsAdmin, useSession } from "../session/session";
import { INSTRUCTIONS_ID } from "../settings/instructions";
import { THEMES } from "../theme/choices";
import { chooseTheme, useThemeChoice } from "../theme/theme";
import { threadActions } from "../thread/threadActions";
import { toastOnFailure } from "../ui/toast";
import { useStore } from "../ui/useStore";
import { activeVoice, beginVoice } from "../voice/activeVoice";
import type { Entry, EntryGroup } from "./entries";
import { SHORTCUTS } from "./shortcuts";

const THREAD_ALIASES: Record<string, string> = {
  rename: "title",
  pin: "star favourite favorite",
  archive: "unarchive hide",
  md: "download save",
  json: "download save",
  delete: "remove",
};

/** All that the palette can do besides finding threads. */
export function useActions(thread: Thread | undefined): EntryGroup[] {
  const agents = useAgents();
  const apps = useApps().value?.apps ?? [];
  const isAdmin = useIsAdmin();
  const theme = useThemeChoice();
  const microphoneIsFree = useStore(activeVoice) === undefined;
  const offersVoice = useSession().voice && microphoneIsFree;

  const ofThread: Entry[] = (thread ? threadActions(thread) : []).map(({ id, label, icon, onSelect }) => ({
    id,
    label,
    icon,
    aliases: `thread chat ${THREAD_ALIASES[id] ?? ""}`,
    run: onSelect,
  }));
  if (isOpen(thread?.id) && agents.agents.length > 0) {
    if (offersVoice) ofThread.unshift(...voiceEntries(thread?.id));
    if (agents.agents.length > 1) ofThread.unshift(switchAgent(agents, thread));
  }

  const general: Entry[] = [
    { id: "new", icon: SquarePen, aliases: "chat conversation", ...SHORTCUTS.newThread },
    { id: "import", label: "Import a thread", icon: Upload, aliases: "json upload", run: pickImport },
    {
      id: "theme",
      label: "Change theme…",
      icon: SunMoon,
      aliases: "appearance",
      choices: THEMES.map(({ value, label, icon }) => ({
        id: `theme:${value}`,
        label,
        icon,
        aliases: "mode",
        inUse: value === theme,
        run: () => chooseTheme(value),
      })),
    },
    { id: "sidebar", icon: PanelLeft, aliases: "toggle", ...SHORTCUTS.sidebar },
    { id: "shortcuts", icon: Keyboard, aliases: "keys help", ...SHORTCUTS.sheet },
  ];

  const places: Entry[] = [
    place("inbox", "Inbox", Inbox, "approvals waiting"),
    place("archive", "Archived threads", Archive),
    place("apps", "Apps", AppWindow),
    ...apps.map((app) => ({ ...place(appPath(app.id), app.name, AppWindow, "app"), rare: true })),
    place("tools", "Tools", Wrench),
    place("connections", "Connections", Plug, "mcp servers"),
    place("settings", "Settings", Settings, "preferences account tokens"),
    { ...place(`settings#${INSTRUCTIONS_ID}`, "Personal instructions", NotebookPen, "custom prompt"), rare: true },
  ];
  if (isAdmin) {
    places.push(place("admin", "Admin", Users, "people usage invite"));
    places.push({ ...place("admin/audit", "Audit log", ScrollText, "admin"), rare: true });
  }

  return [
    { id: "thread", title: "This thread", entries: ofThread },
    { id: "general", title: "General", entries: general },
    { id: "places", title: "Go to", entries: places },
  ];
}

function place(path: string, label: string, icon: Entry["icon"], aliases = ""): Entry {
  return { id: `place:${path}`, label, icon, aliases: `go open ${aliases}`, run: () => navigate(path) };
}

function voiceEntries(threadId: string | undefined): Entry[] {
  return [
    {
      id: "voice",
      label: "Start a voice conversation",
      icon: AudioLines,
      aliases: "talk speak",
      run: () => beginVoice("conversation", threadId),
    },
    {
      id: "dictate",
      label: "Dictate",
      icon: Mic,
      aliases: "voice",
      rare: true,
      run: () => beginVoice("dictation", threadId),
    },
  ];
}

function switchAgent(list: AgentList, thread: Thread | undefined): Entry {
  const current = (thread ? thread.agent : findAgent(list, pickedAgent.get())?.id) ?? defaultAgent(list)?.id;
  return {
    id: "agent",
    label: "Switch agent…",
    icon: Bot,
    aliases: "change model",
    choices: list.agents.map((agent) => ({
      id: `agent:${agent.id}`,
      label: agent.name,
      icon: Bot,
      detail: agentDetail(agent),
      aliases: agent.model,
      inUse: agent.id === current,
      run: () =>
        thread ? toastOnFailure(api.updateThread(thread.id, { agent: agent.id })) : pickedAgent.set(agent.id),
    })),
  };
}
