/** Shows HTML while it streams. The frame's CSP lets no script run but this one. */

import { PREVIEW_HTML, READY } from "../dialect.ts";
import { connect, type Host } from "../guest/connect.ts";
import { findShell, LightOnlyDetector } from "../guest/scheme.ts";
import { reportSize } from "../guest/size.ts";

// `-{2}`, because a script that is inlined may not hold the characters that open a comment.
const LEADING_COMMENTS = /^(\s|<!-{2}.*?-->)+/s;
const OPEN_COMMENT = /^<!-{2}/;
/** The same test as in crates/surfaces/src/document.rs. */
const WHOLE_DOCUMENT = /^<(!doctype|html[ >])/i;
const DECIDING_CHARS = "<!doctype".length;

/**
 * Feeds the browser's own streaming parser, so each character is parsed once and nothing is drawn twice. The parser
 * belongs to a document with no window, and goes on building the tree after its root has moved into this one.
 */
function openPage(host: Host, hasShell: boolean): (html: string) => void {
  const parser = document.implementation.createHTMLDocument();
  parser.open();
  parser.write("<!doctype html><meta charset=utf-8>");
  const root = parser.documentElement;
  parser.head.append(...document.querySelectorAll("style"));
  document.documentElement.replaceWith(root);
  const shell = findShell();
  if (!hasShell) shell?.sheet.deleteRule(shell.index);

  const detector = new LightOnlyDetector(hasShell);
  let showing = false;
  return (html) => {
    parser.write(html);
    host.keepLight(detector.read(html));
    if (showing || !hasContent()) return;
    showing = true;
    void reportSize(host).then(() => host.peer.notify(READY));
  };
}

function hasContent(): boolean {
  const body = document.body as HTMLElement | null;
  return body !== null && (body.innerText.trim() !== "" || body.querySelector("svg, canvas, img, input") !== null);
}

let opening = "";
let write: ((html: string) => void) | undefined;

const host = connect({
  notifications: {
    [PREVIEW_HTML]({ html }) {
      if (typeof html !== "string" || !host) return;
      if (write) return write(html);
      opening = (opening + html).replace(LEADING_COMMENTS, "");
      if (opening.length < DECIDING_CHARS || OPEN_COMMENT.test(opening)) return;
      write = openPage(host, !WHOLE_DOCUMENT.test(opening));
      write(opening);
    },
  },
});
