import { Compass } from "lucide-react";
import { lazy, type ReactNode, Suspense, useEffect } from "react";
import { useAgents } from "../agents/agents";
import { navigate, type Route, useRoute } from "../router";
import { Sidebar } from "../sidebar/Sidebar";
import { ChatPage } from "../thread/ChatPage";
import { Button } from "../ui/Button";
import { ErrorBoundary } from "../ui/ErrorBoundary";
import { Loading, Placeholder } from "../ui/Placeholder";
import { Toaster } from "../ui/Toaster";
import { useStore } from "../ui/useStore";
import { DialogOutlet } from "./DialogOutlet";
import { openDialog } from "./dialogs";
import { isPhone, showSidebar, sidebarOpen } from "./layout";
import { PageHeader } from "./PageHeader";
import "./shell.css";

const AdminPage = lazy(() => import("../admin/AdminPage"));
const AppsPage = lazy(() => import("../miniapps/AppsPage"));
const ConnectionsPage = lazy(() => import("../connections/ConnectionsPage"));
const MiniAppPage = lazy(() => import("../miniapps/MiniAppPage"));
const SettingsPage = lazy(() => import("../settings/SettingsPage"));
const SetupPage = lazy(() => import("../setup/SetupPage"));
const ToolsPage = lazy(() => import("../tools/ToolsPage"));

export function Shell(): ReactNode {
  const route = useRoute();
  const open = useStore(sidebarOpen);
  const drawerOpen = useStore(isPhone) && open;

  useEffect(() => {
    addEventListener("keydown", toggleSearch);
    return () => removeEventListener("keydown", toggleSearch);
  }, []);

  return (
    <div className="shell" data-sidebar={open ? "open" : "closed"}>
      <Sidebar open={open} drawerOpen={drawerOpen} />
      {drawerOpen && <div className="drawer-scrim" onClick={() => showSidebar(false)} />}
      <main className="page" inert={drawerOpen}>
        <ErrorBoundary resetKey={route}>
          <Suspense fallback={<Loading>Loading…</Loading>}>
            <Page route={route} />
          </Suspense>
        </ErrorBoundary>
      </main>
      <DialogOutlet />
      <Toaster />
    </div>
  );
}

function toggleSearch(event: KeyboardEvent): void {
  if (event.key !== "k" || !(event.metaKey || event.ctrlKey) || event.altKey) return;
  event.preventDefault();
  openDialog.update((dialog) => (dialog?.kind === "search" ? undefined : (dialog ?? { kind: "search" })));
}

function Page({ route }: { route: Route }): ReactNode {
  const hasAgent = useAgents().agents.length > 0;
  switch (route.page) {
    case "chat":
      return route.threadId || hasAgent ? <ChatPage threadId={route.threadId} /> : <SetupPage />;
    case "app":
      return <MiniAppPage key={route.appId} appId={route.appId} threadId={route.threadId} />;
    case "admin":
      return <AdminPage section={route.section} search={route.search} />;
    case "apps":
      return <AppsPage />;
    case "connections":
      return <ConnectionsPage />;
    case "settings":
      return <SettingsPage />;
    case "setup":
      return <SetupPage />;
    case "tools":
      return <ToolsPage />;
    case "invite":
      // `App` draws it, outside the shell.
      return null;
    case "unknown":
      return (
        <>
          <PageHeader title="Not found" />
          <Placeholder
            icon={Compass}
            title="There is no page here"
            action={<Button onClick={() => navigate("")}>Start a new thread</Button>}
          >
            Check the address, or pick a thread from the sidebar.
          </Placeholder>
        </>
      );
  }
}
