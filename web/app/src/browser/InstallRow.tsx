import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { hrefOf } from "../router";
import { Row } from "../shell/Section";
import { Disclosure } from "../ui/Disclosure";

/** `folded` is for someone who has done it before. */
export function InstallRow({ folded }: { folded: boolean }): ReactNode {
  const steps = (
    <ol className="install-steps">
      <li>
        Unzip the download into a folder that you will keep. Or have <code>sidelight extension --out DIR</code> write
        that folder.
      </li>
      <li>
        Open <code>chrome://extensions</code> and turn on Developer mode.
      </li>
      <li>Choose “Load unpacked”, and pick the folder.</li>
      <li>Pin Sidelight from the puzzle-piece menu. While an agent acts, Chrome shows a debugging banner.</li>
    </ol>
  );
  return (
    <Row title="Install the extension" detail="For a recent Chrome or Chromium, on a computer.">
      <a className="button button-secondary button-sm" href={hrefOf("api/devices/extension.zip")} download>
        <Download aria-hidden />
        Download zip
      </a>
      <div className="row-more">{folded ? <Disclosure summary="How to install it">{steps}</Disclosure> : steps}</div>
    </Row>
  );
}
