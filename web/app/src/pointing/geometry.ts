import type { Rect } from "./pointable";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export function between(a: Point, b: Point): Rect {
  return { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width: Math.abs(a.x - b.x), height: Math.abs(a.y - b.y) };
}

export function around({ x, y }: Point, width: number, height: number): Rect {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

export function grow({ x, y, width, height }: Rect, by: number): Rect {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

export function overlap(a: Rect, b: Rect): Rect {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.max(0, Math.min(a.x + a.width, b.x + b.width) - x);
  return { x, y, width, height: Math.max(0, Math.min(a.y + a.height, b.y + b.height) - y) };
}

export function area({ width, height }: Size): number {
  return width * height;
}

export function holds({ x, y, width, height }: Rect, point: Point): boolean {
  return point.x >= x && point.x <= x + width && point.y >= y && point.y <= y + height;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

/** Where to put something of that size: under `anchor` if there is room, else over it, and always within `room`. */
export function beside(anchor: Rect, { width, height }: Size, room: Rect, gap: number): Point {
  const [top, bottom] = [room.y + gap, room.y + room.height - height - gap];
  const [under, over] = [anchor.y + anchor.height + gap, anchor.y - height - gap];
  return {
    x: clamp(anchor.x + (anchor.width - width) / 2, room.x + gap, room.x + room.width - width - gap),
    y: clamp(under > bottom && over >= top ? over : under, top, bottom),
  };
}
