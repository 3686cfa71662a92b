import { type ComponentProps, type KeyboardEvent, type MouseEvent, type PointerEvent, useRef, useState } from "react";
import { between, clamp, grow, type Point } from "./geometry";
import type { Pointing } from "./Pointing";
import { sightOf } from "./sight";

const SHORTEST_DRAG = 8;
const STEP = 16;
const MOVES = new Map<string, Point>([
  ["ArrowLeft", { x: -STEP, y: 0 }],
  ["ArrowRight", { x: STEP, y: 0 }],
  ["ArrowUp", { x: 0, y: -STEP }],
  ["ArrowDown", { x: 0, y: STEP }],
  ["PageUp", { x: 0, y: -6 * STEP }],
  ["PageDown", { x: 0, y: 6 * STEP }],
  ["Home", { x: -Infinity, y: 0 }],
  ["End", { x: Infinity, y: 0 }],
]);

/** Turns a mouse, a finger and the keys into the steps of pointing. `cursor` is there while the keys are in use. */
export function useGestures(pointing: Pointing): { cursor?: Point; handlers: ComponentProps<"div"> } {
  const press = useRef<{ from: Point; isDrag: boolean; isOver: boolean }>(undefined);
  const corner = useRef<Point>(undefined);
  const [cursor, setCursor] = useState<Point>();

  function onPointerDown(event: PointerEvent): void {
    if (!event.isPrimary || event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    press.current = { from: pointOf(event), isDrag: false, isOver: false };
    setCursor(undefined);
  }

  function onPointerMove(event: PointerEvent): void {
    if (!event.isPrimary) return;
    const [held, point] = [press.current, pointOf(event)];
    if (!held || held.isOver) return aim(event);
    held.isDrag ||= Math.hypot(point.x - held.from.x, point.y - held.from.y) >= SHORTEST_DRAG;
    if (held.isDrag) pointing.draw(between(held.from, point));
  }

  function aim(event: PointerEvent): void {
    // A page that scrolls under a resting mouse must not take the cursor from the keys.
    if (cursor && event.movementX === 0 && event.movementY === 0) return;
    if (pointing.state.get().phase === "aiming") setCursor(undefined);
    pointing.hover(pointOf(event));
  }

  function onPointerUp(event: PointerEvent): void {
    const held = press.current;
    if (!event.isPrimary || !held || held.isOver) return;
    held.isOver = true;
    if (held.isDrag) void pointing.pickWithin(between(held.from, pointOf(event)));
  }

  function onPointerCancel(): void {
    press.current = undefined;
    pointing.reset();
  }

  function onPointerLeave(): void {
    if (!cursor && pointing.state.get().phase === "aiming") pointing.reset();
  }

  // Not on release: the overlay could be gone by the time that a tap's click comes, and the page would get it.
  function onClick(event: MouseEvent): void {
    const held = press.current;
    press.current = undefined;
    if (!held?.isDrag) void pointing.pickAt(held?.from ?? pointOf(event));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const move = MOVES.get(event.key);
    const picks = event.key === "Enter" || event.key === " ";
    if (event.ctrlKey || event.metaKey || event.altKey || !(move || picks)) return;
    event.preventDefault();
    const state = pointing.state.get();
    const sight = sightOf(event.currentTarget);
    const from = cursor ?? { x: sight.x + sight.width / 2, y: sight.y + sight.height / 2 };
    if (!move) {
      // The key that opened pointing mode may still be down.
      if (event.repeat) return;
      setCursor(from);
      return void (state.phase === "drawing" ? pointing.pickWithin(state.box) : pointing.pickAt(from));
    }

    const { clientWidth, clientHeight } = event.currentTarget;
    const to = {
      x: clamp(from.x + move.x, STEP / 2, clientWidth - STEP / 2),
      y: clamp(from.y + move.y, STEP / 2, clientHeight - STEP / 2),
    };
    setCursor(to);
    if (event.shiftKey) {
      if (state.phase !== "drawing" || !corner.current) corner.current = from;
      return pointing.draw(grow(between(corner.current, to), STEP / 2));
    }
    if (state.phase !== "aiming") pointing.reset();
    pointing.hover(to);
  }

  const handlers = { onPointerDown, onPointerMove, onPointerUp, onPointerCancel, onPointerLeave, onClick, onKeyDown };
  return { cursor, handlers };
}

function pointOf({ clientX, clientY, currentTarget }: MouseEvent): Point {
  const { x, y, width, height } = currentTarget.getBoundingClientRect();
  return { x: clamp(clientX - x, 0, width), y: clamp(clientY - y, 0, height) };
}
