import { Download, QrCode } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Row, Section } from "../shell/Section";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { toastOnFailure } from "../ui/toast";
import { useAction } from "../ui/useAction";
import { useStore } from "../ui/useStore";
import { installPrompt, runsInstalled } from "./install";
import { makePhoneLink, type PhoneLink } from "./phoneLink";
import { PhoneDialog } from "./PhoneDialog";
import { isIos } from "./thisDevice";

export function PhoneSettings(): ReactNode {
  const [link, setLink] = useState<PhoneLink>();
  const { busy, problem, run } = useAction();
  const makeLink = (): Promise<void> => makePhoneLink().then(setLink);
  return (
    <Section title="Phone and app">
      <Row title="Sign in a phone" detail="Scan a code with its camera.">
        <Button size="sm" icon={QrCode} busy={busy} onClick={() => run(makeLink)}>
          Show a QR code
        </Button>
        {problem && (
          <div className="row-more">
            <Notice tone="danger">{problem}</Notice>
          </div>
        )}
        {link && <PhoneDialog link={link} onRenew={makeLink} onClose={() => setLink(undefined)} />}
      </Row>
      {!runsInstalled() && <InstallRow />}
    </Section>
  );
}

function InstallRow(): ReactNode {
  const offer = useStore(installPrompt);

  function install(): void {
    // A prompt works once.
    installPrompt.set(undefined);
    if (offer) toastOnFailure(offer.prompt());
  }

  return (
    <Row title="Install as an app" detail={`A window and an icon of its own. ${offer ? "" : howToInstall()}`}>
      {offer && (
        <Button size="sm" icon={Download} onClick={install}>
          Install
        </Button>
      )}
    </Row>
  );
}

function howToInstall(): string {
  if (isIos()) return "Tap Share, then Add to Home Screen.";
  if (!isSecureContext) return "Browsers install only from an https address.";
  return "Look in the browser’s menu for Install, Add to Home screen or Add to Dock.";
}
