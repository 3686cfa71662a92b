import { type Readable, Store } from "@sidelight/client";
import { theme } from "../../theme/theme";

function read(): Record<string, string> {
  return { theme: theme.get(), locale: navigator.language, platform: "web" };
}

const store = new Store(read());
theme.subscribe(() => store.set(read()));
addEventListener("languagechange", () => store.set(read()));

/** What every app is told about its surroundings. */
export const hostContext: Readable<Record<string, string>> = store;
