import type { CodePart } from "@sidelight/client";
import { type ReactNode, useMemo } from "react";
import { CodeBlock } from "../markdown/CodeBlock";

// eslint-disable-next-line no-control-regex
const TERMINAL_CODES = /\u001b\[[\d;?]*[a-zA-Z]/g;

export function Code({ part: { code, language, path } }: { part: CodePart }): ReactNode {
  // A command's output comes with its colours. A file is shown as it is.
  const text = useMemo(() => (path === undefined ? code.replace(TERMINAL_CODES, "") : code), [code, path]);
  // A file's extension, or a name such as Makefile, is mostly that of its grammar too.
  return <CodeBlock code={text} language={language || path?.split(/[./\\]/).at(-1)} title={path} />;
}
