/** A small map that outlives the worker, but not the browser. The entries that were set longest ago are dropped. */
export class Table<Value> {
  #entries?: Promise<Map<string, Value>>;

  constructor(
    private readonly name: string,
    private readonly capacity: number,
  ) {}

  async get(key: string | number): Promise<Value | undefined> {
    return (await this.#load()).get(String(key));
  }

  /** `undefined` removes the entry. */
  async set(key: string | number, value: Value | undefined): Promise<void> {
    const entries = await this.#load();
    const isSame = entries.get(String(key)) === value;
    entries.delete(String(key));
    if (value !== undefined) entries.set(String(key), value);
    const [oldest] = entries.keys();
    if (entries.size > this.capacity && oldest !== undefined) entries.delete(oldest);
    if (!isSame) await chrome.storage.session.set({ [`steps.${this.name}`]: [...entries] });
  }

  #load(): Promise<Map<string, Value>> {
    const key = `steps.${this.name}`;
    return (this.#entries ??= chrome.storage.session
      .get<Record<string, [string, Value][]>>(key)
      .then((stored) => new Map(stored[key])));
  }
}
