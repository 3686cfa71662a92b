import { Upload } from "lucide-react";
import type { ReactNode } from "react";
import { pickImport } from "../archive/importThread";
import { Row, Section } from "../shell/Section";
import { Button } from "../ui/Button";

export function ThreadSettings(): ReactNode {
  return (
    <Section title="Threads">
      <Row title="Import a thread" detail="From a file that “Export as JSON” wrote, here or on another Sidelight.">
        <Button size="sm" icon={Upload} onClick={pickImport}>
          Import
        </Button>
      </Row>
    </Section>
  );
}
