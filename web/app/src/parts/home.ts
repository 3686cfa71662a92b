import type { Message } from "@sidelight/client";
import { createContext } from "react";

/** The message that a part stands in. A part in an ask has none. */
export const PartHome = createContext<Pick<Message, "id" | "open" | "createdAt"> | undefined>(undefined);
