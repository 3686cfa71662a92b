import { Compass } from "lucide-react";
import { lazy, type ReactNode, Suspense, useEffect } from "react";
import { useAgents } from "../agents/agents";
import { runShortcut } from "../palette/shortcuts";
import { navigate, type Route, useRoute } from "../router";
import { Sidebar } from "../sidebar/Sidebar";
import { ChatPage } from "../thread/ChatPage";
import { Button } from "../ui/Button";
import { ErrorBoundary } from "../ui/ErrorBoundary";
import { Loading, Placeholder } from "../ui/Placeholder";
import { Toaster } from "../ui/Toaster";
import { useStore } from "../ui/useStore";
import { DialogOutlet } from "./DialogOutlet";
import { isPhone, showSidebar, sidebarOpen } from "./layout";
import { PageHeader } from "./PageHeader";
import "./shell.css";

const AdminPage = lazy(() => import("../admin/AdminPage"));
const AppsPage = lazy(() => import("../miniapps/AppsPage"));
const ArchivePage = lazy(() => import("../archive/ArchivePage"));
const ConnectionsPage = lazy(() => import("../connections/ConnectionsPage"));
const InboxPage = lazy(() => import("../away/InboxPage"));
const MiniAppPage = lazy(() => import("../miniapps/MiniAppPage"));
const SettingsPage = lazy(() => import("../settings/SettingsPage"));
const SetupPage = lazy(() => import("../setup/SetupPage"));
const ToolsPage = lazy(() => import("../tools/ToolsPage"));

export function Shell(): ReactNode {
  const route = useRoute();
  const open = useStore(sidebarOpen);
  const drawerOpen = useStore(isPhone) && open;

  useEffect(() => {
    addEventListener("keydown", runShortcut, true);
    return () => removeEventListener("keydown", runShortcut, true);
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
    case "archive":
      return <ArchivePage />;
    case "connections":
      return <ConnectionsPage />;
    case "inbox":
      return <InboxPage />;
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
