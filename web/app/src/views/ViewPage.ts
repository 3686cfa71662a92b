import type { Frame } from "@sidelight/client";
import * as dialect from "@sidelight/frames/dialect";
import { INVALID_PARAMS, RpcError } from "@sidelight/frames/rpc";
import { AppBridge, type HostContext } from "./frame/AppBridge";
import { type Channel, openChannel } from "./frame/channel";
import { Page } from "./Page";

const MAX_DRAFT_CHARS = 10_000;
const CAPABILITIES = { openLinks: {}, logging: {}, message: { text: {} }, updateModelContext: { text: {} } };

/** A page that the model wrote, or a site. The injected script speaks for it. */
export class ViewPage extends Page {
  #bridge?: AppBridge;

  setContext(context: HostContext): void {
    this.context = context;
    this.#bridge?.setContext(context);
  }

  protected open(address: Frame): void {
    const { element, gate } = this.createFrame(address);
    // The wrapper around a site has no script, so it has nothing to say.
    if (!this.spec.view.url) this.#bridge = this.#connect(openChannel(element, gate));
    this.show(element, this.#bridge);
  }

  protected async disconnect(): Promise<void> {
    await this.#bridge?.close();
  }

  #connect(channel: Channel): AppBridge {
    return new AppBridge(channel, {
      hostVersion: this.spec.session.version,
      capabilities: CAPABILITIES,
      context: this.context,
      onHeight: (height) => this.events?.height(height),
      onFlood: () => this.reportFlood(),
      notifications: {
        [dialect.READY]: () => this.ready(),
        [dialect.USED]: () => this.events?.used(),
        [dialect.SELECTION_CHANGED]: (params) => this.reportSelection(params),
        [dialect.LOG]: (params) => this.reportError(params),
      },
      requests: {
        [dialect.UPDATE_MODEL_CONTEXT]: (params) => {
          this.pageContext = dialect.decodeContext(params);
          return {};
        },
        [dialect.OPEN_LINK]: (params) => {
          const address = this.linkIn(params);
          return this.afterGesture(() => this.events?.link(address));
        },
        [dialect.MESSAGE]: ({ content }) => {
          const text = dialect.clip(dialect.textOf(content), MAX_DRAFT_CHARS).trim();
          if (text === "") throw new RpcError(INVALID_PARAMS, "content must hold text");
          return this.afterGesture(() => this.events?.draft(text));
        },
        [dialect.RELOAD]: () => this.afterGesture(() => this.events?.reload()),
        [dialect.REQUEST_DISPLAY_MODE]: ({ mode }) => {
          if (mode !== "inline" || this.context.displayMode !== "fullscreen") return { mode: this.context.displayMode };
          this.events?.returnInline();
          return { mode };
        },
      },
    });
  }
}
