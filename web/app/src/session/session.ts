import { type Session, type SettingsPatch, Store } from "@sidelight/client";
import { api } from "../api";
import { forgetAll } from "../storage";
import { useStore } from "../ui/useStore";

const session = new Store<Session | undefined>(undefined);

export async function loadSession(): Promise<void> {
  const fresh = await api.session();
  // An equal answer keeps its identity, so that a reconnect restarts nothing that depends on it.
  if (JSON.stringify(fresh) !== JSON.stringify(session.get())) session.set(fresh);
}

export function useSession(): Session {
  const current = useStore(session);
  if (!current) throw new Error("useSession needs a signed-in page");
  return current;
}

export function currentSession(): Session {
  const current = session.get();
  if (!current) throw new Error("currentSession needs a signed-in page");
  return current;
}

export async function changeSettings(patch: SettingsPatch): Promise<void> {
  const settings = await api.updateSettings(patch);
  session.update((current) => current && { ...current, settings });
}

/** Ends with a full page load, which leaves no thread in memory. */
export async function signOut(): Promise<void> {
  await api.signOut();
  forgetAll("sessionStorage");
  location.assign(document.baseURI);
}
