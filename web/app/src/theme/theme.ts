import { Store } from "@sidelight/client";
import { recall, remember, STORAGE_PREFIX } from "../storage";
import { useStore } from "../ui/useStore";

export type Theme = "light" | "dark";
export type ThemeChoice = Theme | "system";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const choice = new Store(storedChoice());
export const theme = new Store<Theme>("light");

function storedChoice(): ThemeChoice {
  const stored = recall("localStorage", "theme");
  return stored === "light" || stored === "dark" ? stored : "system";
}

function resolveTheme(): void {
  const chosen = choice.get();
  const resolved = chosen === "system" ? (systemIsDark.matches ? "dark" : "light") : chosen;
  // First the page, so that whoever hears of the change reads the new tokens.
  document.documentElement.dataset.theme = resolved;
  theme.set(resolved);
}

resolveTheme();
choice.subscribe(resolveTheme);
systemIsDark.addEventListener("change", resolveTheme);
addEventListener("storage", (event) => {
  if (event.key === `${STORAGE_PREFIX}theme`) choice.set(storedChoice());
});

export function useTheme(): Theme {
  return useStore(theme);
}

export function useThemeChoice(): ThemeChoice {
  return useStore(choice);
}

export function chooseTheme(chosen: ThemeChoice): void {
  remember("localStorage", "theme", chosen);
  choice.set(chosen);
}
