import { type RefObject, useEffect, useEffectEvent, useState } from "react";
import { useSession } from "../session/session";
import { useTheme } from "../theme/theme";
import { NO_PREVIEW, Preview, type PreviewState } from "./Preview";

/** Long enough for the live page to fade in over it. */
const HANDOVER_MS = 250;

interface PreviewOptions {
  threadId: string;
  container: RefObject<HTMLElement | null>;
  /** The call's arguments so far. */
  text: string | undefined;
  /** Once false, it stays so. */
  wanted: boolean;
}

export function usePreview({ threadId, container, text, wanted }: PreviewOptions): PreviewState {
  const session = useSession();
  const theme = useTheme();
  const [preview, setPreview] = useState<Preview>();
  const [state, setState] = useState(NO_PREVIEW);

  const create = useEffectEvent(
    () => wanted && container.current && new Preview(container.current, threadId, session, theme),
  );
  useEffect(() => {
    const created = create();
    if (!created) return undefined;
    created.state.subscribe(() => setState(created.state.get()));
    setPreview(created);
    return () => created.close();
  }, []);

  useEffect(() => {
    if (text !== undefined) preview?.update(text);
  }, [preview, text]);

  useEffect(() => preview?.setTheme(theme), [preview, theme]);

  useEffect(() => {
    if (wanted || !preview) return undefined;
    const timer = setTimeout(() => preview.close(), HANDOVER_MS);
    return () => clearTimeout(timer);
  }, [preview, wanted]);

  return state;
}
