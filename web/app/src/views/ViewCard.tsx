import type { CallState, ToolPart } from "@sidelight/client";
import { lazy, type ReactNode, Suspense, useRef, useState } from "react";
import { PointAndAsk } from "../pointing/PointAndAsk";
import { Button } from "../ui/Button";
import { isUnderWay } from "./calls";
import { CardHeader } from "./CardHeader";
import {
  CallsOffNotice,
  DownloadNotice,
  DraftNotice,
  ErrorNotice,
  LinkNotice,
  OrphanNotice,
  SiteNotice,
} from "./Notices";
import { usePlacement } from "./placement";
import { SourcePane } from "./SourcePane";
import { Closed, Failure, Progress, SiteGate } from "./StandIns";
import { usePreview } from "./usePreview";
import { useView } from "./useView";
import "./views.css";

const Inspector = lazy(() => import("./apps/Inspector"));

const PROGRESS_HEIGHT = 96;
const MESSAGE_HEIGHT = 184;
const SOURCE_HEIGHT = 320;

interface ViewCardProps {
  threadId: string;
  part: ToolPart;
}

/** A view or an app, from the first characters that the model writes to the live page. */
export function ViewCard({ threadId, part }: ViewCardProps): ReactNode {
  return part.view || isUnderWay(part) ? <Card threadId={threadId} part={part} /> : null;
}

/** The frames' containers must keep their place in this tree: an iframe that moves loads again. */
function Card({ threadId, part }: ViewCardProps): ReactNode {
  const { view } = part;
  const slot = useRef<HTMLDivElement>(null);
  const card = useRef<HTMLElement>(null);
  const previewLayer = useRef<HTMLDivElement>(null);
  const liveLayer = useRef<HTMLDivElement>(null);
  const [collapsed, setCollapsed] = useState(false);
  const [showsSource, setShowsSource] = useState(false);

  const placement = usePlacement(view?.id, card);
  const { mode } = placement;
  const { surface, state } = useView({ threadId, part, slot, container: liveLayer, placement });
  const phase = state?.phase;

  // Until its first frame has loaded, a new view keeps the size and the picture that it had while it was written.
  const [isNew, setIsNew] = useState(!view);
  if (isNew && (phase === "ready" || phase === "failed" || view?.url)) setIsNew(false);
  const preview = usePreview({ threadId, container: previewLayer, text: part.partialArguments, wanted: isNew });

  const givenTitle = typeof part.arguments.title === "string" ? part.arguments.title : "";
  const title = view?.title || preview.title || givenTitle || "View";
  const status = view ? "Loading…" : writingStatus(part.state, preview.inScript);
  const isInline = mode === "inline";
  const isHidden = collapsed && isInline;
  const coversPage = showsSource && !view?.app;
  const isGated = view?.url !== undefined && phase === "unmounted";

  const [pointing, setPointing] = useState(false);
  const isPointable = phase === "ready" && !isHidden && !coversPage;
  if (pointing && !isPointable) setPointing(false);
  const togglePointing = (): void => {
    surface?.registration.markUsed();
    setPointing(!pointing);
    setCollapsed(false);
    if (coversPage) setShowsSource(false);
  };

  let height = state?.height ?? 0;
  if (isNew) height = preview.showing ? preview.height : PROGRESS_HEIGHT;
  if (isGated || phase === "failed") height = MESSAGE_HEIGHT;
  if (phase === "closed") height = PROGRESS_HEIGHT;
  if (coversPage) height = Math.max(height, SOURCE_HEIGHT);

  let standIn: ReactNode;
  if (view?.url && isGated) standIn = <SiteGate url={view.url} onLoad={() => surface?.loadOnRequest()} />;
  else if (phase === "failed")
    standIn = (
      <Failure
        heading={view?.app && "This app could not be shown"}
        cause={state?.failure}
        onRetry={surface && (() => surface.loadOnRequest())}
      />
    );
  else if (phase === "closed") standIn = <Closed onOpen={() => surface?.loadOnRequest()} />;
  else if (phase !== "ready" && !(isNew && preview.showing)) standIn = <Progress label={status} />;

  return (
    <div className="view-slot" ref={slot} style={{ height: placement.heldHeight }}>
      {mode === "pip" && (
        <div className="view-away">
          <span>
            <strong>{title}</strong> is pinned at the side
          </span>
          <Button size="sm" variant="ghost" onClick={placement.togglePin}>
            Bring back
          </Button>
        </div>
      )}
      {mode === "fullscreen" && <div className="view-backdrop" onClick={placement.shrink} />}
      <section
        className="view-card"
        ref={card}
        role={mode === "fullscreen" ? "dialog" : "group"}
        aria-modal={mode === "fullscreen" || undefined}
        aria-label={`${view?.app ? "App" : "View"}: ${title}`}
        aria-busy={isNew || phase === "loading"}
        data-mode={mode}
        data-site={view?.url ? "" : undefined}
        data-borderless={(view?.app?.prefersBorder === false && phase !== "failed") || undefined}
        data-phase={phase ?? "writing"}
      >
        <CardHeader
          title={title}
          view={view}
          status={isNew && preview.showing ? status : undefined}
          placement={placement}
          modes={state?.modes}
          collapsed={isHidden}
          showsSource={showsSource}
          pointing={pointing}
          onPoint={phase === "ready" ? togglePointing : undefined}
          onCollapse={() => setCollapsed(!collapsed)}
          onSource={() => {
            setShowsSource(!showsSource || isHidden);
            setCollapsed(false);
          }}
        />
        <div className="view-body" data-collapsed={isHidden || undefined} inert={isHidden}>
          <div className="view-stage" style={{ height: isInline ? height : undefined }}>
            <div
              className="view-layer view-preview"
              ref={previewLayer}
              data-shown={preview.showing || undefined}
              style={{ height: isInline ? preview.height : undefined }}
              inert
            />
            <div
              className="view-layer view-live"
              ref={liveLayer}
              data-shown={phase === "ready" || undefined}
              style={{ height: isInline ? state?.frameHeight : undefined }}
              inert={phase !== "ready" || coversPage}
            />
            {surface && isPointable && (
              <PointAndAsk
                key={mode}
                pointable={surface.pointable}
                source={title}
                threadId={threadId}
                active={pointing}
                onActiveChange={setPointing}
                onAttached={placement.shrink}
              />
            )}
            {standIn}
            {view && coversPage && <SourcePane threadId={threadId} viewId={view.id} />}
          </div>
          {view?.app && showsSource && (
            <Suspense>
              <Inspector viewId={view.id} app={view.app} />
            </Suspense>
          )}
          {state?.download && <DownloadNotice {...state.download} />}
          {view?.app && state?.drafted && <DraftNotice app={view.app} onClose={() => surface?.dismissDrafted()} />}
          {view?.app && state?.orphaned && <OrphanNotice app={view.app} />}
          {view?.app && phase === "ready" && <CallsOffNotice threadId={threadId} app={view.app} />}
          {state?.link && <LinkNotice url={state.link} onClose={() => surface?.dismissLink()} />}
          {view?.url && phase === "ready" && <SiteNotice url={view.url} />}
          {state && state.errors.length > 0 && (
            <ErrorNotice
              threadId={threadId}
              title={title}
              errors={state.errors}
              beforeDraft={placement.shrink}
              onInspect={view?.app && (() => setShowsSource(true))}
            />
          )}
        </div>
      </section>
    </div>
  );
}

function writingStatus(state: CallState, inScript: boolean): string {
  if (state === "waiting") return "Waiting for approval";
  if (state !== "streaming") return "Loading…";
  return inScript ? "Writing the script…" : "Writing…";
}
