import { type Session, type SettingsPatch, Store } from "@sidelight/client";
import { api } from "../api";
import { abandonTab, claimStorage, onClaimedElsewhere } from "../storage";
import { useStore } from "../ui/useStore";

const session = new Store<Session | undefined>(undefined);

export async function loadSession(): Promise<void> {
  const fresh = await api.session();
  const { id } = fresh.person;
  if (claimStorage(id) || (session.get()?.person.id ?? id) !== id) {
    location.reload();
    // Nothing may go on as the new person with the last one's drafts and threads in memory.
    return new Promise(() => undefined);
  }
  // An equal answer keeps its identity, so that a reconnect restarts nothing that depends on it.
  if (JSON.stringify(fresh) !== JSON.stringify(session.get())) session.set(fresh);
}

onClaimedElsewhere(() => void loadSession().catch(() => undefined));

/** Undefined if nobody has been signed in on this page. */
export const knownSession = session.get;

export function useIsAdmin(): boolean {
  return useSession().person.role === "admin";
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
  // First, while the server still knows who asks. Signing out must not depend on it.
  await import("../away/push").then(({ leave }) => leave()).catch(() => undefined);
  await api.signOut();
  abandonTab();
  location.assign(document.baseURI);
}
