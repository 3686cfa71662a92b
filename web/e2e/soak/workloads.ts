import type { CallState, Message, ToolPart } from "../../client/src/generated/protocol.ts";
import type { EffectPlan } from "./effects.ts";
import { answerTo, type Job, textOf } from "./job.ts";
import type { Place, Visit } from "./visit.ts";
import type { Moment } from "./witness.ts";

export interface Workload {
  name: string;
  place: Place;
  /** Returns whether it went as it does when nothing fails. The visit checks what must hold either way. */
  run(visit: Visit): Promise<boolean>;
}

type Run = Workload["run"];
type Reply = Job["reply"];

const ENDS_AS: Record<Reply, CallState> = { accept: "done", refuse: "denied", ignore: "cancelled" };

const isDone = ({ ending }: Message): boolean => ending?.reason === "done";
const callIn = ({ parts }: Message): ToolPart | undefined => parts.find((part) => part.kind === "tool");

function effectPlan({ random }: Visit, moment: Moment, needsApproval: boolean): EffectPlan {
  return { moment, needsApproval, takesMs: random.between(5, 150) };
}

function calling(visit: Visit, name: string, args: object, details: Partial<Job> = {}): Job {
  return visit.newJob(visit.random.between(1, 5), { call: { name, arguments: args }, ...details });
}

async function endsAs(visit: Visit, job: Job): Promise<boolean> {
  const answer = await visit.play(job);
  return isDone(answer) && callIn(answer)?.state === ENDS_AS[job.reply];
}

const chat: Run = async (visit) => isDone(await visit.play(visit.newJob(visit.random.between(5, 80))));

/** The second message is queued behind the first one's turn. */
const resentChat: Run = async (visit) => {
  const [first, second] = [visit.newJob(visit.random.between(20, 60)), visit.newJob(10)];
  await visit.send(first, true);
  await visit.send(second, true);
  return [await visit.ended(second), await visit.ended(first)].every(isDone);
};

/** Without a reply, the policy allows the call. */
function tool(reply?: Reply): Run {
  return (visit) => {
    const gate = visit.newEffect(effectPlan(visit, visit.isForAcp ? "agent's call" : "call", reply !== undefined));
    const details = { effects: [gate], reply: reply ?? "accept" };
    return endsAs(visit, calling(visit, reply ? "guarded_wait" : "free_wait", { gate }, details));
  };
}

function dialog(reply: Reply, told: RegExp): Run {
  return async (visit) => {
    const answer = await visit.play(calling(visit, "ask_user", { kind: "confirm", title: "Go on?" }, { reply }));
    return isDone(answer) && told.test(callIn(answer)?.result?.text ?? "");
  };
}

async function stop(visit: Visit, job: Job, isUnderWay: (answer?: Message) => boolean): Promise<Message | undefined> {
  const { rest, witness } = visit.world;
  await visit.send(job);
  await witness.until(
    () => `${job.id} in ${visit.path} to get under way`,
    () => {
      const answer = answerTo(job, visit.stream.reader.thread.messages);
      return answer?.ending ?? isUnderWay(answer);
    },
  );
  await rest.json("POST", `${visit.path}/interrupt`);
  const answer = await visit.ended(job);
  return answer.ending?.reason === "interrupted" && !answer.ending.error ? answer : undefined;
}

const stopText: Run = async (visit) => {
  // The ACP agent says more when it is cancelled, which must not land among the job's words.
  const job = visit.newJob(visit.isForAcp ? 1 : 200, { isStopped: true });
  return (await stop(visit, job, (answer) => textOf(answer) !== "")) !== undefined;
};

const stopCall: Run = async (visit) => {
  const gate = visit.newEffect({ moment: "call", needsApproval: false });
  const job = calling(visit, "free_wait", { gate }, { effects: [gate], isStopped: true });
  const answer = await stop(visit, job, () => visit.world.effects.hasHappened(gate));
  return answer !== undefined && callIn(answer)?.state === "unknown";
};

const view: Run = async (visit) => {
  const html = `<!doctype html><ul>${"<li>A row</li>".repeat(visit.random.between(1, 60))}</ul>`;
  const call = callIn(await visit.play(calling(visit, "show_view", { title: "Rows", html })));
  if (call?.state !== "done" || !call.view) return false;
  const { body } = await visit.world.rest.answer("GET", `${visit.path}/blobs/${call.storedArguments?.html?.hash}`);
  if (body !== html) visit.world.witness.violated("lost", `the page of ${call.view.id} in ${visit.path} is ${body}`);
  return true;
};

function mcpApp(source: "free" | "guarded"): Run {
  return async (visit) => {
    const { effects, witness } = visit.world;
    const app = callIn(await visit.play(calling(visit, `${source}_open`, {})))?.view;
    if (!app) return false;
    const gate = visit.newAppEffect(effectPlan(visit, "tab's call", source === "guarded"));
    const outcome = await visit.tab.callFromApp(app.id, gate);
    if (outcome?.kind !== "result" || outcome.result.isError) return false;
    if (!effects.hasHappened(gate)) witness.violated("outcome", `the app got a result for ${gate}, which never ran`);
    return true;
  };
}

function miniApp(reply: Reply): Run {
  return async (visit) => {
    await visit.tab.opened();
    const name = visit.newEffect(effectPlan(visit, "tab's call", true));
    return endsAs(visit, calling(visit, "plan_record", { name }, { effects: [name], reply }));
  };
}

function browserTask(reply: Reply): Run {
  return (visit) => {
    const effects = [1, 2].map(() => visit.newEffect(effectPlan(visit, "browser step", true)));
    const steps = effects.map((value) => ({ type: "fill_field", selector: "#note", value }));
    const task = { actionSummary: "Leave two notes", action: { type: "sequence", steps } };
    return endsAs(visit, calling(visit, "browser_action", task, { effects, reply }));
  };
}

function at(place: Place, runs: Record<string, Run>): Workload[] {
  return Object.entries(runs).map(([name, run]) => ({ name: `${place}: ${name}`, place, run }));
}

export const WORKLOADS: Workload[] = [
  ...at("chat", {
    "streamed answer": chat,
    "resent and queued": resentChat,
    "tool allowed": tool(),
    "tool approved": tool("accept"),
    "tool denied": tool("refuse"),
    "tool left to expire": tool("ignore"),
    "dialog answered": dialog("accept", /answered: Yes/),
    "dialog denied": dialog("refuse", /answered: No/),
    "dialog left to expire": dialog("ignore", /expired/),
    "Stop in text": stopText,
    "Stop in a call": stopCall,
    view,
    "MCP App's call": mcpApp("free"),
    "MCP App's call approved": mcpApp("guarded"),
    "browser task": browserTask("accept"),
    "browser task denied": browserTask("refuse"),
  }),
  ...at("coding agent", {
    "streamed answer": chat,
    "tool allowed": tool(),
    "tool approved": tool("accept"),
    "dialog answered": dialog("accept", /answered: Yes/),
    "Stop in text": stopText,
  }),
  ...at("mini app", { "tool approved": miniApp("accept"), "tool denied": miniApp("refuse") }),
];
