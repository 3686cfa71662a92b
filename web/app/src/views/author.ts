import { createContext } from "react";

/** Who wrote the views in a message. */
export const ViewAuthor = createContext("the agent");
