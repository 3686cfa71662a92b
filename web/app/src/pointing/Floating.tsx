import { type ComponentProps, type ReactNode, useLayoutEffect, useRef } from "react";
import { area, beside, overlap } from "./geometry";
import type { Rect } from "./pointable";
import "./pointing.css";
import { sightOf } from "./sight";

const GAP = 8;

interface FloatingProps extends ComponentProps<"div"> {
  /** The part of the frame to sit next to. With none, it sits at the foot of what is in sight. */
  anchor?: Rect;
  /** It hides sooner than cover this. */
  avoid?: Rect;
}

export function Floating({ anchor, avoid, ...rest }: FloatingProps): ReactNode {
  const own = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = own.current;
    if (!element?.parentElement) return;
    const room = sightOf(element.parentElement);
    const { width, height } = element.getBoundingClientRect();
    const { x, y } = beside(anchor ?? room, { width, height }, room, GAP);
    element.toggleAttribute("data-covers", avoid !== undefined && area(overlap(avoid, { x, y, width, height })) > 0);
    element.style.translate = `${Math.round(x)}px ${Math.round(y)}px`;
  });
  return <div ref={own} data-floating {...rest} />;
}
