// Clicks and keys. They are trusted where the debugger attaches, and the choice is made before anything is sent.

import { StepError } from "../page/error.ts";
import type { Bound } from "../page/inspect.ts";
import { type Keystroke, parseKey } from "../page/keys.ts";
import type { Point } from "../page/tree.ts";
import { send } from "./debugging.ts";
import type { Frame } from "./Frame.ts";

/** For a page that is still moving, or a frame that the browser has not yet drawn in its new place. */
const RETRY_MS = [0, 20, 50, 100, 200, 400];
/** On a Mac, the system carries these out and not the page. */
const COMMANDS = new Map([["KeyA", "selectAll"]]);

async function persist<Value>(frame: Frame, attempt: (count: number) => Promise<Value>): Promise<Value> {
  for (let count = 0; ; count++) {
    try {
      return await attempt(count);
    } catch (error) {
      const delay = RETRY_MS[count];
      if (!(error instanceof StepError) || error.code !== "EXECUTION_ERROR" || delay === undefined) throw error;
      await frame.run.pause(delay);
    }
  }
}

async function pointInTab(frame: Frame, point: Point): Promise<Point> {
  if (!frame.parent) return point;
  await frame.introduce();
  return pointInTab(frame.parent, await frame.parent.call("pointThroughFrame", frame.id, point));
}

export async function click(frame: Frame, bound: Bound, isTrusted: boolean): Promise<void> {
  const { run, tabId } = frame;
  const mouse = (type: string, at: Point, more = {}): Promise<unknown> =>
    send(run, tabId, "Input.dispatchMouseEvent", { type, ...at, ...more });

  const { inner, outer } = await persist(frame, async (count) => {
    const inner = await frame.call("aim", bound, count > 0);
    const outer = await pointInTab(frame, inner);
    if (!isTrusted) return { inner, outer };
    await mouse("mouseMoved", outer);
    bound.isTouched = true;
    if (await frame.call("isUnderPointer", bound, inner)) return { inner, outer };
    throw new StepError(`The pointer does not reach ${bound.inspection.description}: it moves, or is covered.`);
  });
  run.beginEffect();
  if (!isTrusted) return frame.call("clickByScript", bound, inner);
  // Sent together, so that a step that is stopped cannot leave the button down.
  const button = { button: "left", clickCount: 1 };
  await Promise.all([mouse("mousePressed", outer, { ...button, buttons: 1 }), mouse("mouseReleased", outer, button)]);
}

async function focus(frame: Frame, bound: Bound): Promise<void> {
  await persist(frame, async () => {
    await frame.call("takeFocus", bound);
    bound.isTouched = true;
    let isHeld = true;
    for (const inner of frame.lineage) {
      await inner.introduce();
      if (inner.parent) isHeld &&= await inner.parent.call("focusIsInFrame", inner.id);
    }
    if (isHeld && (await frame.call("keepsFocus", bound))) return;
    throw new StepError(`${bound.inspection.description} does not keep the focus.`);
  });
}

async function strike({ run, tabId }: Frame, stroke: Keystroke): Promise<void> {
  const { key, code, keyCode, text, altKey, ctrlKey, metaKey, shiftKey } = stroke;
  const modifiers = Number(altKey) + 2 * Number(ctrlKey) + 4 * Number(metaKey) + 8 * Number(shiftKey);
  const event = { key, code, modifiers, windowsVirtualKeyCode: keyCode };
  const command = (ctrlKey || metaKey) && !altKey && !shiftKey && COMMANDS.get(code);
  const down = { ...event, type: text ? "keyDown" : "rawKeyDown", text, commands: command ? [command] : [] };
  await Promise.all(
    [down, { ...event, type: "keyUp" }].map((each) => send(run, tabId, "Input.dispatchKeyEvent", each)),
  );
}

export async function press(frame: Frame, bound: Bound, stroke: Keystroke, isTrusted: boolean): Promise<void> {
  await focus(frame, bound);
  frame.run.beginEffect();
  await (isTrusted ? strike(frame, stroke) : frame.call("pressByScript", bound, stroke));
}

export async function fill(frame: Frame, bound: Bound, value: string, isTrusted: boolean): Promise<void> {
  const { run, tabId } = frame;
  const { text, isTyped } = await frame.call("planFilling", bound.inspection.key, value);
  if (!isTyped) return choose(frame, bound, text);
  await focus(frame, bound);
  run.beginEffect();
  if (!isTrusted) await frame.call("typeByScript", bound, text);
  else if (text === "") await strike(frame, parseKey("Delete"));
  else await send(run, tabId, "Input.insertText", { text });
  await frame.call("finishTyping", bound.inspection.key);
}

/** For lists and pickers, which the browser draws outside the page. */
export async function choose(frame: Frame, bound: Bound, value: string): Promise<void> {
  frame.run.beginEffect();
  await frame.call("setValue", bound, value);
}
