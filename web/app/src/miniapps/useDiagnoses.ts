import type { MiniApp } from "@sidelight/client";
import { useState } from "react";
import { recall, remember } from "../storage";
import { COOKIE_SIGN_IN, diagnose, type Diagnosis, type Evidence } from "./diagnosis";

interface Diagnoses {
  /** Those that have not been dismissed. */
  diagnoses: Diagnosis[];
  dismiss: (code: string) => void;
  forgetDismissals: () => void;
}

/** Many apps set a cookie and work without it, so for an app that connects, that notice is dismissed for good. */
export function useDiagnoses(app: MiniApp, evidence: Evidence): Diagnoses {
  const key = `cookieDismissed.${app.id}`;
  const lasting = (): string[] => (recall("localStorage", key) === app.url ? [COOKIE_SIGN_IN] : []);
  const [dismissed, setDismissed] = useState(lasting);
  return {
    diagnoses: diagnose(app.name, evidence).filter(({ code }) => !dismissed.includes(code)),
    dismiss(code) {
      if (code === COOKIE_SIGN_IN && evidence.hasConnected) remember("localStorage", key, app.url);
      setDismissed([...dismissed, code]);
    },
    forgetDismissals: () => setDismissed(lasting()),
  };
}
