import { clampHeight, SIZE_CHANGED } from "../dialect.ts";
import type { HostLink } from "./connect.ts";
import { HeightFollower, type Measure } from "./follower.ts";
import { onPageChange, throttle } from "./watch.ts";

const MEASURE_EVERY_MS = 30;
const SETTLE_MS = 400;
const RETURN_INLINE_MS = 200;
/** Overflow up to this is taken for the margins around a `100vh` page, which need no scrollbar. */
const MARGIN_SLACK = 48;

/**
 * Reports the content's height, now and as it changes, while the frame is inline. Resolves once the frame has the height
 * that it will keep, or has had time to.
 */
export function reportSize({ peer, launch, context }: HostLink): Promise<void> {
  const root = document.documentElement;
  const measure = measurer(root, launch.fillHeight);
  // A scrollbar that came and went would change the width, and with it the height.
  const showScrollbar = (shown: boolean): void => {
    const width = shown ? "thin" : "none";
    if (root.style.scrollbarWidth !== width) root.style.scrollbarWidth = width;
  };
  let content = 0;
  let requested = 0;
  const follower = new HeightFollower(
    {
      measure() {
        const now = measure();
        content = now.content;
        return now;
      },
      requestHeight(height) {
        requested = clampHeight(height);
        showScrollbar(content - requested > MARGIN_SLACK);
        peer.notify(SIZE_CHANGED, { height });
      },
    },
    launch.fillHeight,
  );

  let following = context.displayMode === "inline";
  let resume: ReturnType<typeof setTimeout> | undefined;
  const check = (): void => {
    if (following) follower.check();
  };
  context.addEventListener("change", () => {
    clearTimeout(resume);
    if (context.displayMode !== "inline") {
      following = false;
      follower.reset();
      showScrollbar(true);
    } else if (!following) {
      // The message can arrive before the frame has its inline size again.
      resume = setTimeout(() => {
        following = true;
        check();
      }, RETURN_INLINE_MS);
    }
  });

  const checkSoon = throttle(check, MEASURE_EVERY_MS);
  new ResizeObserver(checkSoon).observe(root);
  addEventListener("resize", checkSoon);
  onPageChange(checkSoon);
  showScrollbar(!following);

  const giveUpAt = performance.now() + SETTLE_MS;
  return new Promise(function poll(settled) {
    check();
    if (!following || (follower.isSure && innerHeight === requested) || performance.now() > giveUpAt) settled();
    else setTimeout(poll, MEASURE_EVERY_MS, settled);
  });
}

function measurer(root: HTMLElement, fillHeight: number): () => Measure {
  // What overflows the root, such as a positioned menu, can be measured only while it does not fit.
  let overflow = { flow: 0, extent: 0 };
  let announced = innerHeight;
  addEventListener("resize", () => (announced = innerHeight));
  return () => {
    // The browser's own event waits for a paint. A page that sizes itself by script must answer before it is measured.
    if (innerHeight !== announced) dispatchEvent(new Event("resize"));
    const flow = root.getBoundingClientRect().height;
    if (root.scrollHeight > Math.max(root.clientHeight, flow + 1)) overflow = { flow, extent: root.scrollHeight };
    const extent = overflow.flow === flow ? overflow.extent : 0;
    const content = Math.max(flow, extent, centredOverflow(), isAllPositioned() ? fillHeight : 0);
    return { frameHeight: innerHeight, content };
  };
}

/** The height that content needs if it is centred in too short a page. What it loses at the top is in no `scrollHeight`. */
function centredOverflow(): number {
  let [top, bottom] = [0, 0];
  for (const child of document.body?.children ?? []) {
    if (!(child instanceof HTMLElement) || ["absolute", "fixed"].includes(getComputedStyle(child).position)) continue;
    top = Math.min(top, child.offsetTop);
    bottom = Math.max(bottom, child.offsetTop + child.offsetHeight);
  }
  return top < 0 && bottom > innerHeight ? bottom - top + MARGIN_SLACK : 0;
}

/** True if all that shows is out of the flow, as a full-window canvas is. */
function isAllPositioned(): boolean {
  let found = false;
  for (const child of document.body?.children ?? []) {
    const { display, position } = getComputedStyle(child);
    if (display === "none") continue;
    if (position !== "absolute" && position !== "fixed") return false;
    found = true;
  }
  return found;
}
