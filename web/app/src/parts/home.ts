import type { Message } from "@sidelight/client";
import { createContext } from "react";

interface Home extends Pick<Message, "id" | "open" | "createdAt"> {
  /** It is part of an earlier version, which is shown in a dialog. */
  replaced: boolean;
}

/** The message that a part stands in. A part in an ask has none. */
export const PartHome = createContext<Home | undefined>(undefined);
