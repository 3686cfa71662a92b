export type * from "./generated/protocol";
export { type Api, ApiError, type AskAnswer, type AuditFilter, createApi, type Span } from "./api";
export { Connection, type ConnectionState } from "./connection";
export { LiveThread, type ThreadState } from "./liveThread";
export { SourceList, type SourceListState } from "./sourceList";
export { type Readable, Store } from "./store";
export { ThreadIndex, type ThreadIndexState } from "./threadIndex";
