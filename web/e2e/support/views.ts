import type { FrameLocator, Locator, Page } from "playwright-core";
import { callTool } from "./chat.ts";
import { scriptedConfig } from "./server.ts";
import type { Stack } from "./stack.ts";

/** A deployment whose sandbox names do not resolve, so that frames fall back to an opaque origin. */
export function opaqueConfig(modelUrl: string): string {
  return scriptedConfig(modelUrl, 'sandbox_domain = "frames.invalid"');
}

export interface ViewHandle {
  card: Locator;
  /** The live iframe, once the card shows it: until then it takes no clicks. */
  iframe: Locator;
  frame: FrameLocator;
  preview: FrameLocator;
  button(name: string): Locator;
  /** The height that the card gives the page. */
  height(): Promise<number>;
}

export function viewNamed(page: Page, title: string): ViewHandle {
  return viewIn(page.locator(`[aria-label="View: ${title}"]`));
}

export function viewIn(card: Locator): ViewHandle {
  const iframe = card.locator(".view-live[data-shown] iframe:not([hidden])");
  return {
    card,
    iframe,
    frame: iframe.contentFrame(),
    preview: card.locator(".view-preview iframe").contentFrame(),
    button: (name) => card.getByRole("button", { name, exact: true }),
    height: () => card.locator(".view-stage").evaluate((stage) => stage.clientHeight),
  };
}

/** Has the model show a view. `result` is what the model was told. */
export async function showView(
  stack: Stack,
  page: Page,
  args: { title: string; html?: string; url?: string; height?: number },
): Promise<ViewHandle & { result: string }> {
  const result = await callTool(stack, page, "show_view", args);
  return { ...viewNamed(page, args.title), result };
}
