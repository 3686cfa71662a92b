import { Store } from "@sidelight/client";

export const INSTRUCTIONS_ID = "instructions";

/** What has been typed and not saved. It outlasts a visit to another page. */
export const unsavedInstructions = new Store<string | undefined>(undefined);
