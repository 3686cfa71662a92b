export type * from "./generated/protocol";
export { type Api, ApiError, type AskAnswer, type AuditFilter, createApi, type Shelf, type Span } from "./api";
export { Connection, type ConnectionState } from "./connection";
export type { Excerpt } from "./excerpt";
export { LiveThread, type ThreadState } from "./liveThread";
export { SourceList, type SourceListState } from "./sourceList";
export { nextFrame, type Readable, Store } from "./store";
export { ThreadIndex, type ThreadIndexState } from "./threadIndex";
