/** Real MCP Apps, each with a call and with what shows that it has drawn that call. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { AppHandle } from "../support/apps.ts";

export interface RealApp {
  id: string;
  /** Made with a scratch folder, which holds `probe.pdf`. */
  launch(folder: string): { command: string; args: string[]; env?: Record<string, string> };
  tool: string;
  args?(folder: string): object;
  proof(app: AppHandle): Promise<unknown>;
}

function installed(path: string): string {
  const found = join(import.meta.dirname, path);
  if (!existsSync(found)) throw new Error(`${found} is missing. scripts/test or scripts/apps installs it.`);
  return found;
}

/** Without `--stdio`, an official server listens on every interface. */
function official(
  set: "pinned" | "others",
  name: string,
  tool: string,
  proof: RealApp["proof"],
  more: { args?: RealApp["args"]; flags?(folder: string): string[] } = {},
): RealApp {
  const script = `${set}/node_modules/@modelcontextprotocol/server-${name}/dist/index.js`;
  return {
    id: name,
    launch: (folder) => ({
      command: process.execPath,
      args: [installed(script), "--stdio", ...(more.flags?.(folder) ?? [])],
    }),
    tool,
    args: more.args,
    proof,
  };
}

const shows =
  (text: string | RegExp, within = "body"): RealApp["proof"] =>
  ({ frame }) =>
    frame.locator(within).filter({ hasText: text }).first().waitFor({ state: "attached" });

const showsTime = shows(/Server Time:\s*\d{4}-\d\d-\d\dT/);

/** Read from a picture, since WebGL clears what it has shown. */
async function paintsRed({ frame, card }: AppHandle): Promise<void> {
  const middlePixel = async () => {
    const picture = await frame.locator("canvas").first().screenshot();
    return card.page().evaluate(
      async (bytes) => {
        const bitmap = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
        const pen = new OffscreenCanvas(1, 1).getContext("2d");
        pen?.drawImage(bitmap, -Math.round(bitmap.width / 2), -Math.round(bitmap.height / 2));
        return [...(pen?.getImageData(0, 0, 1, 1).data ?? [])];
      },
      [...picture],
    );
  };
  await expect.poll(middlePixel).toEqual([255, 0, 0, 255]);
}

const SCENE = `const r = new THREE.WebGLRenderer({ canvas }); r.setClearColor(0xff0000); r.clear(); canvas.dataset.probe = "ran";`;

export const PINNED: RealApp[] = [
  official("pinned", "debug", "debug-tool", shows("ontoolresult:"), {
    flags: (folder) => [`--log-file=${join(folder, "debug.log")}`],
  }),
  official("pinned", "basic-react", "get-time", showsTime),
  official("pinned", "budget-allocator", "get-budget-data", shows("Marketing", "#sliders-container")),
  official("pinned", "system-monitor", "get-system-info", shows(/\d ?GB/)),
  official(
    "pinned",
    "threejs",
    "show_threejs_scene",
    ({ frame }) => frame.locator("canvas[data-probe=ran]").waitFor(),
    {
      args: () => ({ code: SCENE }),
    },
  ),
];

export const OTHERS: RealApp[] = [
  ...["vanillajs", "preact", "solid", "svelte", "vue"].map((kit) =>
    official("others", `basic-${kit}`, "get-time", showsTime),
  ),
  official("others", "cohort-heatmap", "get-cohort-data", shows("M0")),
  official("others", "customer-segmentation", "get-customer-data", shows(/Enterprise\s*\(\d+\)/)),
  official("others", "scenario-modeler", "get-scenario-data", shows("VC Rocketship", "option")),
  official("others", "shadertoy", "render-shadertoy", paintsRed, {
    args: () => ({ fragmentShader: "void mainImage(out vec4 c, in vec2 p) { c = vec4(1, 0, 0, 1); }" }),
  }),
  official("others", "sheet-music", "play-sheet-music", shows("Probe Tune", "svg text"), {
    args: () => ({ abcNotation: "X:1\nT:Probe Tune\nK:C\nCDEF" }),
  }),
  official("others", "transcript", "transcribe", shows("Start", "button")),
  official("others", "pdf", "display_pdf", shows("Probe document", "#text-layer"), {
    flags: (folder) => [join(folder, "probe.pdf")],
    args: (folder) => ({ url: join(folder, "probe.pdf") }),
  }),
  {
    id: "semiotic",
    launch: () => ({ command: process.execPath, args: [installed("others/node_modules/.bin/semiotic-mcp")] }),
    tool: "renderInteractiveChart",
    args: () => {
      const data = Object.entries({ Alpha: 3, Beta: 5 }).map(([k, v]) => ({ k, v }));
      return { component: "BarChart", props: { data, categoryAccessor: "k", valueAccessor: "v" } };
    },
    proof: shows("Alpha", "svg text"),
  },
  {
    id: "fastmcp",
    launch: () => ({
      command: installed("../../../.cache/apps/bin/python"),
      args: [installed("others/approval.py")],
      env: { PREFAB_BUNDLED_RENDERER: "1", FASTMCP_CHECK_FOR_UPDATES: "off" },
    }),
    tool: "request_approval",
    args: () => ({ summary: "Ship the probe" }),
    proof: shows("Ship the probe"),
  },
];
