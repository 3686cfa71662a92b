import type { ReactNode } from "react";
import logo from "./logo.svg";

export function Logo({ size }: { size: number }): ReactNode {
  return <img className="logo" src={logo} width={size} height={size} alt="" />;
}
