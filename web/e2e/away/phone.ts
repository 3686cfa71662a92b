import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type BrowserContext, type CDPSession, chromium, type Page, type Worker } from "playwright-core";
import { until } from "../extension/calls.ts";
import type { PushService } from "../extension/pushService.ts";
import { findChromium, LOOPBACK_FLAGS } from "../support/browser.ts";

const ANDROID = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 Chrome/140.0.0.0 Mobile Safari/537.36";

export interface Shown {
  title: string;
  body: string;
}

/** A Chromium at a phone's size. It has a profile on disk, because a private window installs nothing. */
export class Phone {
  private constructor(
    readonly context: BrowserContext,
    private readonly home: string,
  ) {}

  static async start(service: PushService): Promise<Phone> {
    const home = await mkdtemp(join(tmpdir(), "sidelight-phone-"));
    const context = await chromium.launchPersistentContext(join(home, "profile"), {
      executablePath: findChromium(),
      args: LOOPBACK_FLAGS,
      env: { HOME: home, PATH: process.env.PATH ?? "" },
      viewport: { width: 390, height: 844 },
      userAgent: ANDROID,
      isMobile: true,
      hasTouch: true,
      permissions: ["notifications"],
    });
    context.setDefaultTimeout(20_000);
    await context.addInitScript(standInForSubscribing, service.subscription);
    return new Phone(context, home);
  }

  async open(url: string): Promise<Page> {
    const page = await this.context.newPage();
    await page.goto(url);
    return page;
  }

  /** Leaves the blank tab, without which the browser would end. */
  async closePages(): Promise<void> {
    for (const page of this.context.pages().slice(1)) await page.close();
  }

  /** Does what Chromium does with a push that it has received and decrypted. */
  async deliver(scope: string, data: string): Promise<void> {
    const session: CDPSession = await this.context.newCDPSession(this.context.pages()[0]);
    let registrationId = "";
    session.on("ServiceWorker.workerRegistrationUpdated", ({ registrations }) => {
      registrationId ||= registrations.find(({ scopeURL }) => scopeURL === scope)?.registrationId ?? "";
    });
    await session.send("ServiceWorker.enable");
    await until("the worker's registration", () => registrationId);
    const worker = await this.worker(scope);
    await worker.evaluate(`self.hasShown = false;
      registration.showNotification = async (...notice) => {
        await ServiceWorkerRegistration.prototype.showNotification.apply(registration, notice);
        self.hasShown = true;
      }; undefined`);
    await session.send("ServiceWorker.deliverPushMessage", { origin: new URL(scope).origin, registrationId, data });
    // Chromium can forget a notification if it is asked for the list while that one is on its way.
    await until("the worker to show it", () => worker.evaluate("self.hasShown"), 20);
    await session.detach();
  }

  async shown(scope: string): Promise<Shown[]> {
    const worker = await this.worker(scope);
    return worker.evaluate(
      "registration.getNotifications().then((all) => all.map(({ title, body }) => ({ title, body })))",
    );
  }

  /**
   * No protocol clicks a notification, and Chromium opens a window only for a real click. So this sends the worker the
   * event, and opens the window that it asks for, if it asks for one.
   */
  async click(scope: string): Promise<Page | undefined> {
    const worker = await this.worker(scope);
    const wanted = await worker.evaluate<string | undefined>(`(async () => {
      let wanted, work;
      clients.openWindow = async (url) => void (wanted = url);
      const [notification] = await registration.getNotifications();
      const event = new NotificationEvent("notificationclick", { notification });
      event.waitUntil = (promise) => (work = promise);
      dispatchEvent(event);
      await work;
      return wanted;
    })()`);
    return wanted === undefined ? undefined : this.open(wanted);
  }

  async stop(): Promise<void> {
    await this.context.close();
    await rm(this.home, { recursive: true, force: true, maxRetries: 10 });
  }

  private worker(scope: string): Promise<Worker> {
    return until("the worker", () => this.context.serviceWorkers().findLast((it) => it.url() === `${scope}sw.js`));
  }
}

/** The real `subscribe` would call the browser's vendor. This one keeps the key that it was given in `localStorage`. */
function standInForSubscribing({ endpoint, keys }: PushService["subscription"]): void {
  if (!("PushManager" in self)) return;
  const read = () => {
    const own = `${endpoint}/${localStorage.getItem("pushCount")}`;
    const unsubscribe = async () => localStorage.removeItem("pushKey");
    return localStorage.getItem("pushKey") ? { endpoint: own, toJSON: () => ({ keys }), unsubscribe } : null;
  };
  Object.assign(PushManager.prototype, {
    getSubscription: async () => read(),
    async subscribe({ applicationServerKey }: { applicationServerKey: string }) {
      localStorage.setItem("pushKey", applicationServerKey);
      localStorage.setItem("pushCount", String(Number(localStorage.getItem("pushCount")) + 1));
      return read();
    },
  });
}
