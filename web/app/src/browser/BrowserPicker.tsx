import { type Device, SourceList, type ThreadDevice } from "@sidelight/client";
import { Globe, GlobeOff, Settings } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { PickerButton } from "../agents/PickerButton";
import { api } from "../api";
import { navigate } from "../router";
import { connection } from "../session/connection";
import { Menu, type MenuItem } from "../ui/Menu";
import { toastOnFailure } from "../ui/toast";
import { useStore } from "../ui/useStore";
import { earlyDevice } from "./devices";
import { describeState } from "./deviceStates";
import "./picker.css";
import { BROWSER_SETTINGS } from "./settingsLink";

interface BrowserPickerProps {
  threadId: string | undefined;
  paired: Device[];
}

export default function BrowserPicker({ threadId, paired }: BrowserPickerProps): ReactNode {
  return threadId === undefined ? (
    <EarlyChoice paired={paired} />
  ) : (
    <StoredChoice threadId={threadId} paired={paired} />
  );
}

function EarlyChoice({ paired }: { paired: Device[] }): ReactNode {
  const pickedId = useStore(earlyDevice);
  const picked = paired.find(({ id }) => id === pickedId);
  const current = { device: picked ?? paired[0], picked: picked !== undefined };
  return <Choice paired={paired} current={current} onPick={(id) => earlyDevice.set(id)} />;
}

function StoredChoice({ threadId, paired }: { threadId: string; paired: Device[] }): ReactNode {
  const stored = useMemo(() => new SourceList(() => api.threadDevice(threadId), connection, ["state"]), [threadId]);
  const current = useStore(stored).value;
  const pick = (deviceId?: string): void => toastOnFailure(api.pickDevice(threadId, { deviceId }).then(stored.refresh));
  return current && <Choice paired={paired} current={current} onPick={pick} />;
}

interface ChoiceProps {
  paired: Device[];
  current: ThreadDevice;
  /** With no id for automatic. */
  onPick: (deviceId?: string) => void;
}

function Choice({ paired, current: { device, picked }, onPick }: ChoiceProps): ReactNode {
  if (!device) return null;
  const unusable = device.state === "offline" || device.state === "paused";
  const chosen = unusable ? `${device.name} (${device.state})` : device.name;
  const items: MenuItem[] = [
    {
      id: "automatic",
      label: "Automatic",
      detail: `The one in use most recently: ${paired[0]?.name}`,
      group: "Browser for this thread",
      checked: !picked,
      onSelect: () => onPick(),
    },
    // By name, so that an open menu keeps its order while browsers come and go.
    ...paired
      .toSorted((left, right) => left.name.localeCompare(right.name) || left.pairedAt - right.pairedAt)
      .map(({ id, name, state }) => ({
        id,
        label: name,
        detail: describeState(state).label,
        group: "Browser for this thread",
        checked: picked && id === device.id,
        onSelect: () => onPick(id),
      })),
    { id: "manage", label: "Manage browsers", icon: Settings, onSelect: () => navigate(BROWSER_SETTINGS) },
  ];

  return (
    <span className="thread-browser" data-unusable={unusable}>
      <Menu
        label="Browsers"
        align="end"
        items={items}
        trigger={(props) => (
          <PickerButton
            label="Browser"
            chosen={chosen}
            title={`This thread uses ${chosen}`}
            icon={unusable ? GlobeOff : Globe}
            quiet
            {...props}
          />
        )}
      />
    </span>
  );
}
