// The page's CSP names the apps that were configured when it was served. Any other needs the page served again.

const MARK = "reloadedFor";

const admitted = document.querySelector<HTMLMetaElement>('meta[name="sidelight-app-origins"]')?.content.split(" ");

/** The origin that this page was loaded again for. The address carries it, since storage can be blocked. */
const reloadedFor = takeMark();

function takeMark(): string | null {
  const address = new URL(location.href);
  const mark = address.searchParams.get(MARK);
  address.searchParams.delete(MARK);
  if (mark !== null) history.replaceState(null, "", address);
  return mark;
}

/** `refused` if a second load has not helped, as when a proxy keeps the page. */
export function admissionOf(origin: string): "admitted" | "needsReload" | "refused" {
  // Vite's development server sends no CSP.
  if (import.meta.env.DEV || admitted?.includes(origin)) return "admitted";
  return reloadedFor === origin ? "refused" : "needsReload";
}

export function reloadFor(origin: string): void {
  const address = new URL(location.href);
  address.searchParams.set(MARK, origin);
  location.replace(address);
}
