import { api } from "../api";
import { currentSession } from "../session/session";

export interface PhoneLink {
  url: string;
  /** Undefined for the home address, which signs nobody in. */
  expiresAt?: number;
}

/** People from an identity provider sign in there, on every device. */
export async function makePhoneLink(): Promise<PhoneLink> {
  return currentSession().person.origin === "provider" ? { url: document.baseURI } : api.makeOwnLink();
}
