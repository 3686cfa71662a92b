import type { PersonList } from "@sidelight/client";
import { api } from "../api";

export function loadPeople(): Promise<PersonList> {
  return api.people();
}
