import type { CodePart } from "@sidelight/client";
import { type ReactNode, useMemo } from "react";
import { CodeBlock } from "../markdown/CodeBlock";
import { withoutTerminalCodes } from "../messages/text";

export function Code({ part: { code, language, path } }: { part: CodePart }): ReactNode {
  // A file is shown as it is.
  const text = useMemo(() => (path === undefined ? withoutTerminalCodes(code) : code), [code, path]);
  // A file's extension, or a name such as Makefile, is mostly that of its grammar too.
  return <CodeBlock code={text} language={language || path?.split(/[./\\]/).at(-1)} title={path} />;
}
