import { theme } from "../theme/theme";

/** Less than this is a browser's bar on the move. */
const SMALLEST_KEYBOARD = 100;

const root = document.documentElement;

/** Fits the page to a phone's or an installed app's window. */
export function fitScreen(): void {
  paintBars();
  theme.subscribe(paintBars);
  visualViewport?.addEventListener("resize", makeRoomForKeyboard);
}

function paintBars(): void {
  const colour = getComputedStyle(root).getPropertyValue("--color-background-primary");
  for (const meta of document.querySelectorAll<HTMLMetaElement>('meta[name="theme-color"]')) meta.content = colour;
}

/** Safari ignores `interactive-widget`: its keyboard covers the page, and it scrolls the header away. */
function makeRoomForKeyboard(this: VisualViewport): void {
  const covered = Math.round(root.clientHeight - this.height * this.scale);
  if (covered < SMALLEST_KEYBOARD || this.scale > 1.01) return void root.style.removeProperty("--keyboard-height");
  root.style.setProperty("--keyboard-height", `${covered}px`);
  scrollTo(0, 0);
  requestAnimationFrame(() => document.activeElement?.scrollIntoView({ block: "nearest" }));
}
