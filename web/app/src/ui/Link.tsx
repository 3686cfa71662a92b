import type { ComponentProps, MouseEvent, ReactNode } from "react";
import { hrefOf, navigate } from "../router";

export function Link({ to, ...rest }: { to: string } & Omit<ComponentProps<"a">, "href" | "onClick">): ReactNode {
  function follow(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(to);
  }
  return <a href={hrefOf(to)} onClick={follow} {...rest} />;
}
