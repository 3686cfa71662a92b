const KEY = "taskIds";
const REMEMBERED = 200;

/** False if the id was claimed before, even by an earlier run of the worker. Call it for one task at a time. */
export async function claimTask(id: string): Promise<boolean> {
  const { [KEY]: ids = [] } = await chrome.storage.session.get<{ [KEY]?: string[] }>(KEY);
  if (ids.includes(id)) return false;
  await chrome.storage.session.set({ [KEY]: [id, ...ids].slice(0, REMEMBERED) });
  return true;
}
