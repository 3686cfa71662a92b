import { type MiniApp, type MiniAppList, SourceList } from "@sidelight/client";
import { api } from "../api";
import { connection } from "../session/connection";
import type { Load } from "../ui/useLoad";
import { useSourceList } from "../ui/useSourceList";

const DEADLINE_MS = 10_000;

export const SAMPLE_ID = "sample";

export const apps = new SourceList(fetchInTime, connection, []);

function fetchInTime(): Promise<MiniAppList> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("Sidelight did not answer in time.")), DEADLINE_MS);
    api
      .apps()
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}

export function useApps(): Load<MiniAppList> {
  return useSourceList(apps);
}

export function findApp(list: MiniAppList | undefined, id: string | undefined): MiniApp | undefined {
  return list?.apps.find((app) => app.id === id);
}

/** True while the list loads, since it mostly stays so, and what offers the sample then does not move. */
export function useHasSample(): boolean {
  return useApps().value?.apps.some((app) => app.sample && app.unavailable === undefined) ?? true;
}
