import { TriangleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { describeError } from "../api";
import { Button } from "./Button";
import { Placeholder } from "./Placeholder";

interface ErrorBoundaryProps {
  /** Drawn in place of the full-page apology. */
  fallback?: ReactNode;
  /** A change of it gives the children another try. */
  resetKey?: unknown;
  children: ReactNode;
}

interface ErrorBoundaryState {
  problem: string | undefined;
}

export class ErrorBoundary extends Component<ErrorBoundaryProps, ErrorBoundaryState> {
  override state: ErrorBoundaryState = { problem: undefined };

  static getDerivedStateFromError(error: unknown): ErrorBoundaryState {
    return { problem: describeError(error) };
  }

  override componentDidUpdate(previous: ErrorBoundaryProps, previousState: ErrorBoundaryState): void {
    const hadFailed = previousState.problem !== undefined;
    if (hadFailed && previous.resetKey !== this.props.resetKey) this.setState({ problem: undefined });
  }

  override render(): ReactNode {
    if (this.state.problem === undefined) return this.props.children;
    const reload = <Button onClick={() => location.reload()}>Reload</Button>;
    return (
      this.props.fallback ?? (
        <Placeholder icon={TriangleAlert} title="This page stopped working" action={reload}>
          Your threads are stored on the server, and a reload usually helps. <code>{this.state.problem}</code>
        </Placeholder>
      )
    );
  }
}
