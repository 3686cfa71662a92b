// One pass over what can be seen, which the outline, the text and `find` are all made from.

import { textOf } from "./cardText.ts";
import { CONTROLS, EDITORS, headingLevel, isLandmark, isToggle, nameOf, roleOf, wordsIn } from "./names.ts";
import { isField } from "./secrets.ts";
import { type Clip, isVisible, showsText, type Sight, sightOf } from "./sight.ts";
import { childrenOf, FRAMES, is, MAX_DEPTH, MAX_NODES } from "./tree.ts";

const READING_MS = 5000;
const LONGEST_NAME = 100;
const LONGEST_TEXT_NODE = 2_000_000;

export type Part =
  | { kind: "text"; text: string; holder: Element }
  | { kind: "element"; element: Element; role: string; name: string }
  | { kind: "cellEnd" };

export interface Line {
  parts: Part[];
  /** How many landmarks it is in. */
  indent: number;
  heading?: Element;
  /** A line for a frame has no parts. */
  frame?: Element;
}

export interface Reading {
  /** Without this, links and buttons are plain text, and landmarks are left out. */
  structure: boolean;
  /** A selector for what to leave out. */
  skip?: string;
}

/** `tooLarge` means that the reader gave up. */
export type Ending = "whole" | "enough" | "tooLarge";

interface Place {
  depth: number;
  indent: number;
  block: Element;
  heading?: Element;
  clip?: Clip;
  isOneLine?: boolean;
  /** The text here is already some control's name. */
  isMuted?: boolean;
  isInClickable?: boolean;
}

/** Gives each line to `take`, for as long as that returns true. */
export function readLines(roots: Element[], reading: Reading, take: (line: Line) => boolean): Ending {
  const reader = new Reader(reading, take);
  for (const root of roots) reader.visit(root, { depth: 0, indent: 0, block: root });
  reader.endLine();
  return reader.ending;
}

class Reader {
  ending: Ending = "whole";
  private line?: Line;
  private nodesLeft = MAX_NODES;
  private readonly deadline = Date.now() + READING_MS;

  constructor(
    private readonly reading: Reading,
    private readonly take: (line: Line) => boolean,
  ) {}

  visit(element: Element, outer: Place): void {
    const sight = sightOf(element, outer.clip);
    if (!sight || outer.depth > MAX_DEPTH || (this.reading.skip && is(element, this.reading.skip))) return;
    if (is(element, FRAMES)) {
      if (!sight.isShown || element.clientWidth < 2 || element.clientHeight < 2) return;
      this.endLine();
      this.line = { parts: [], indent: outer.indent, frame: element };
      return this.endLine();
    }

    const { display } = sight.style;
    const isBlock = !/^(inline|contents|ruby)/.test(display) || element instanceof HTMLBRElement;
    const isCell = outer.isOneLine && (display === "table-cell" || is(element, "[role=cell],[role=gridcell]"));
    const separate = (): void => {
      if (isBlock && !outer.isOneLine) this.endLine();
      else if (isBlock || display.startsWith("inline-")) this.addText(" ", outer);
    };
    const place = { ...outer, depth: outer.depth + 1, clip: sight.clip };
    if (isBlock && (isCell || !outer.isOneLine)) place.block = element;

    separate();
    if (!sight.isShown || this.enter(element, sight, place)) this.visitChildren(element, sight, place);
    if (isCell) this.add({ kind: "cellEnd" }, outer);
    else if (place.indent > outer.indent || place.heading !== outer.heading) this.endLine();
    else separate();
  }

  endLine(): void {
    const { line } = this;
    this.line = undefined;
    if (line && this.ending !== "enough" && !this.take(line)) this.ending = "enough";
  }

  /** Notes the element itself, and says whether there is more to read in it. */
  private enter(element: Element, { style }: Sight, place: Place): boolean {
    if (headingLevel(element) && !place.isOneLine) {
      this.endLine();
      Object.assign(place, { heading: element, isOneLine: true });
    } else if (is(element, "tr,[role=row]") && !element.querySelector("table,h1,h2,h3,p+p")) {
      // The other rows lay out a page.
      place.isOneLine = true;
    }
    if (isField(element)) return this.addElement(element, place);
    if (is(element, "canvas,video,audio") && !this.reading.structure) return false;
    if (!this.reading.structure) return true;

    const isPointedAt = (style.cursor === "pointer" && !place.isInClickable) || element.hasAttribute("onclick");
    place.isInClickable ||= style.cursor === "pointer";
    if (element instanceof HTMLLabelElement && element.control) return this.enterLabel(element, element.control, place);
    if (is(element, CONTROLS)) return this.enterControl(element, roleOf(element), place);
    if (isLandmark(element) && !place.isOneLine) {
      this.endLine();
      this.addElement(element, place);
      this.endLine();
      place.indent++;
    } else if (isPointedAt && element !== document.body) {
      return this.enterControl(element, "clickable", place);
    } else if (is(element, "img,[role=img],canvas,video,audio")) {
      return !place.isMuted && nameOf(element) !== "" && this.addElement(element, place);
    }
    return true;
  }

  private enterLabel(label: Element, control: Element, place: Place): boolean {
    const words = wordsIn(label);
    if (isVisible(control)) place.isMuted = words.length <= LONGEST_NAME && nameOf(control) === words;
    else if (isToggle(control)) {
      this.add({ kind: "element", element: label, role: control.type, name: words }, place);
      place.isMuted = true;
    }
    return true;
  }

  private enterControl(element: Element, role: string, place: Place): boolean {
    const [name, words] = [nameOf(element), wordsIn(element)];
    const isContainer = element.querySelector(`${CONTROLS},${FRAMES},td`) !== null;
    const isAllSaid = is(element, EDITORS) || name.includes(words);
    const isLeaf = !isContainer && isAllSaid && words.length <= LONGEST_NAME;
    // Its words follow it, so they need not be said twice.
    this.add({ kind: "element", element, role, name: isLeaf || name !== words ? name : "" }, place);
    return !isLeaf;
  }

  private visitChildren(element: Element, sight: Sight, place: Place): void {
    let isLegible: boolean | undefined;
    for (const child of childrenOf(element)) {
      if (this.ending === "whole" && this.isSpent()) this.ending = "tooLarge";
      if (this.ending !== "whole") return;
      if (child instanceof Element) this.visit(child, place);
      else if (child instanceof Text && !place.isMuted) {
        const isBlank = !/\S/.test(child.data);
        if ((isBlank && !this.line) || !(isLegible ??= showsText(element, sight))) continue;
        const text = textOf(child).slice(0, LONGEST_TEXT_NODE);
        const keepsLines = !place.isOneLine && sight.style.whiteSpace.startsWith("pre");
        this.addText(keepsLines ? text : text.replace(/\s+/g, " "), place);
      }
    }
  }

  private isSpent(): boolean {
    return --this.nodesLeft < 0 || (this.nodesLeft % 1000 === 0 && Date.now() > this.deadline);
  }

  private addElement(element: Element, place: Place): false {
    this.add({ kind: "element", element, role: roleOf(element), name: nameOf(element) }, place);
    return false;
  }

  private addText(text: string, place: Place): void {
    const last = this.line?.parts.at(-1);
    if (last?.kind === "text") last.text += text;
    else if (text !== " " || last) this.add({ kind: "text", text, holder: place.block }, place);
  }

  private add(part: Part, { indent, heading }: Place): void {
    (this.line ??= { parts: [], indent, heading }).parts.push(part);
  }
}
