import { Extension } from "../support/extension.ts";
import { Model, scriptedConfig, Server } from "../support/index.ts";
import { devices, until } from "./calls.ts";
import { Relay } from "./relay.ts";
import { Site } from "./site.ts";

/** A server, and a browser that is paired with it through a relay and has been granted one site. */
export class Rig {
  model!: Model;
  server!: Server;
  relay!: Relay;
  site!: Site;
  extension!: Extension;

  /** `tables` are added to `sidelight.toml`. */
  static async start(tables = ""): Promise<Rig> {
    const rig = new Rig();
    try {
      [rig.model, rig.site] = await Promise.all([Model.start(), Site.start()]);
      rig.server = await Server.start({ config: scriptedConfig(rig.model.url) + tables });
      rig.relay = await Relay.start(rig.server.url);
      rig.extension = await Extension.start(rig);
      await rig.extension.pair(rig.relay.url);
      await rig.extension.grant(rig.site.url);
      await rig.extension.closePanel();
      return rig;
    } catch (error) {
      await rig.stop();
      throw error;
    }
  }

  async restartServer(tables = ""): Promise<void> {
    await this.server.restart({ config: scriptedConfig(this.model.url) + tables });
    await this.deviceIs("connected");
  }

  async deviceIs(state: string, seconds?: number): Promise<void> {
    await until(`the device to be ${state}`, async () => (await devices(this))[0]?.state === state, seconds);
  }

  /** When the running worker started. It differs after a restart, of which Playwright gives no sign. */
  async workerStart(): Promise<number> {
    return (await this.extension.worker()).evaluate<number>("performance.timeOrigin");
  }

  async setSwitch(name: "Pause" | "Sleep between tasks", on: boolean): Promise<void> {
    const panel = await this.extension.panel();
    await panel.getByRole("switch", { name, checked: !on }).click();
    await panel.getByRole("switch", { name, checked: on }).waitFor();
  }

  async closeTabs(): Promise<void> {
    const tabs = this.extension.context.pages().filter((page) => page.url().startsWith("http"));
    await Promise.all(tabs.map((tab) => tab.close()));
  }

  async stop(): Promise<void> {
    await Promise.all([this.extension, this.relay, this.server, this.site, this.model].map((part) => part?.stop()));
  }
}
