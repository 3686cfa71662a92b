import { StepError } from "../page/error.ts";
import type { PageTool } from "../page/tools.ts";
import { brief, cut, quoted } from "../page/words.ts";
import { maskCards } from "../page/cards.ts";
import { isReaction, planInFrame, settle } from "./acting.ts";
import { Aftermath } from "./aftermath.ts";
import type { Plan } from "./changing.ts";
import { attach } from "./debugging.ts";
import { type Frame, ignoreStepError } from "./Frame.ts";
import type { StepOf } from "./reading.ts";
import type { Run } from "./Run.ts";
import { workingPage } from "./workingTab.ts";

const ABSENT =
  "This page has no WebMCP: the browser has it turned off, or the page is not secure. Use outline instead.";
const LONGEST_ANSWER = 17_000;

type FramedTool = PageTool & { frame: Frame };

async function toolsOf(run: Run): Promise<FramedTool[] | undefined> {
  const page = await workingPage(run);
  const own = await page.call("listTools");
  if (!own) return undefined;
  const tools = own.map((tool) => ({ ...tool, frame: page }));
  for (const frame of (await page.grantedFamily()).slice(1)) {
    const inner = await frame.call("listTools").catch(ignoreStepError);
    tools.push(...(inner ?? []).map((tool) => ({ ...tool, frame })));
  }
  return tools;
}

export async function listPageTools(run: Run): Promise<string> {
  const lines = (await toolsOf(run))?.map(({ name, description, schema }) => {
    return `${brief(name, 128)}: ${brief(description, 500)}\n  arguments: ${brief(schema, 3000)}`;
  });
  return lines ? lines.join("\n") || "The page offers no tools." : ABSENT;
}

/** The browser does not check this. */
function missingArguments(schema: string, input: object): string[] {
  const { required } = (JSON.parse(schema || "{}") ?? {}) as { required?: unknown };
  return Array.isArray(required) ? required.map(String).filter((name) => !Object.hasOwn(input, name)) : [];
}

async function call({ frame, name }: FramedTool, input: object): Promise<string> {
  const { run, tabId } = frame;
  await attach(run, tabId);
  const frameIds = frame.lineage.map(({ id }) => id);
  const { text } = await Aftermath.of(run, tabId, frameIds, async (aftermath) => {
    const ms = run.within(Infinity);
    run.beginEffect();
    const calling = frame.callWithin(ms, "callTool", name, input, ms).catch(async (error: unknown) => {
      if (!(await isReaction(frame, error))) throw error;
      return undefined;
    });
    const answer = await Promise.race([calling, aftermath.replaced]);
    if (answer === undefined) return "The tool was started, and has given no answer.";
    await settle(frame, aftermath);
    const masked = maskCards(answer) || "The tool ran, and answered nothing.";
    return masked.length > LONGEST_ANSWER ? `${cut(masked, LONGEST_ANSWER)}\n[The rest was cut.]` : masked;
  });
  return text;
}

export async function planPageTool(run: Run, step: StepOf<"call_page_tool">): Promise<Plan> {
  const tools = await toolsOf(run);
  const tool = tools?.find(({ name }) => name === step.name);
  if (!tool) throw new StepError(tools ? "The page has no tool of that name. See list_page_tools." : ABSENT);
  const input = step.arguments ?? {};
  const missing = missingArguments(tool.schema, input);
  if (missing.length > 0) throw new StepError(`The tool needs these arguments: ${brief(missing.join(", "), 500)}.`);
  return {
    ...(await planInFrame(tool.frame)),
    element: `page tool ${quoted(tool.name)}`,
    risk: "pageAction",
    identity: [tool.frame.tabId, tool.frame.documentId, tool.description, tool.schema],
    carryOut: () => call(tool, input),
  };
}
