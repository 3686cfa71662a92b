import type { AppManifest, Limits } from "@sidelight/client";
import type { Params } from "@sidelight/frames/rpc";

/** What an app is told that it may use. */
export function hostCapabilities({ csp, permissions }: AppManifest, limits: Limits): Params {
  const inWords = { text: {}, resource: {}, resourceLink: {} };
  return {
    openLinks: {},
    downloadFile: {},
    logging: {},
    serverTools: { listChanged: true },
    serverResources: { listChanged: true },
    message: inWords,
    updateModelContext: { ...inWords, image: {}, structuredContent: {} },
    viewState: { maxBytes: limits.appStateBytes },
    sandbox: { csp, permissions: Object.fromEntries(permissions.map((permission) => [permission, {}])) },
  };
}
