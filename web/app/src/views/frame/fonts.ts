import latin from "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?url";

let css: Promise<string | undefined> | undefined;

/** The app's typeface as CSS that needs no network, or nothing if it could not be read. */
export function fontCss(): Promise<string | undefined> {
  return (css ??= readFont().catch(() => (css = undefined)));
}

async function readFont(): Promise<string> {
  const response = await fetch(latin, { signal: AbortSignal.timeout(1500) });
  if (!response.ok) throw new Error(`The font was answered with status ${response.status}`);
  const bytes = Array.from(new Uint8Array(await response.arrayBuffer()), (byte) => String.fromCharCode(byte));
  const source = `url(data:font/woff2;base64,${btoa(bytes.join(""))})`;
  return `@font-face{font-family:"Inter Variable";font-weight:100 900;src:${source}}`;
}
