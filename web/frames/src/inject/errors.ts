import { clip, MAX_ERROR_CHARS, MAX_ERRORS } from "../dialect.ts";

/** Words for a request that the policy blocked. */
type DescribeBlocked = (target: string, directive: string) => string;

/** Reports each distinct thing that goes wrong, in words from which a model can mend its page. */
export function watchErrors(
  linesBefore: number,
  send: (error: string) => void,
  describeBlocked: DescribeBlocked,
): void {
  // The address is signed, so it stays out of what the model reads.
  const address = location.href.replace(/#.*/, "");
  const seen = new Set<string>();
  const report = (text: string, line = 0): void => {
    const place = line > linesBefore ? ` (line ${line - linesBefore})` : "";
    const error = clip(text.replaceAll(address, "this page"), MAX_ERROR_CHARS - place.length) + place;
    if (seen.has(error) || seen.size >= MAX_ERRORS) return;
    seen.add(error);
    send(error);
  };

  addEventListener("error", ({ message, filename, lineno }) => {
    // Browsers raise this one for a layout that merely took two passes.
    if (!message || message.startsWith("ResizeObserver loop")) return;
    report(message, filename.startsWith(address) ? lineno : 0);
  });

  addEventListener("unhandledrejection", ({ reason }: { reason: unknown }) => {
    const stack = reason instanceof Error ? (reason.stack ?? "") : "";
    const line = /^:(\d+)/.exec(stack.split(address)[1] ?? "")?.[1];
    report(`Unhandled rejection: ${describe(reason)}`, Number(line ?? 0));
  });

  addEventListener("securitypolicyviolation", ({ blockedURI, effectiveDirective }) => {
    report(describeBlocked(clip(blockedURI, 200) || "a request", effectiveDirective));
  });

  // The sandbox would ignore these in silence.
  const refuse = <T>(name: string, answer: T) => {
    return (): T => {
      report(`${name}() does nothing in a view. Show the message in the page instead.`);
      return answer;
    };
  };
  window.alert = refuse("alert", undefined);
  window.confirm = refuse("confirm", false);
  window.prompt = refuse("prompt", null);
}

function describe(reason: unknown): string {
  if (reason instanceof Error) return `${reason.name}: ${reason.message}`;
  if (typeof reason === "string") return reason;
  try {
    return JSON.stringify(reason) ?? "undefined";
  } catch {
    return "a value that cannot be printed";
  }
}
