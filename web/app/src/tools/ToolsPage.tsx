import type { ReactNode } from "react";
import { DocumentPage } from "../shell/DocumentPage";
import { runTool } from "./runTool";
import { ToolRunner } from "./ToolRunner";

export default function ToolsPage(): ReactNode {
  return (
    <DocumentPage title="Tools" lead="Run any tool yourself, with no model. The result opens in a new thread.">
      <ToolRunner onRun={(call) => runTool(undefined, call)} />
    </DocumentPage>
  );
}
