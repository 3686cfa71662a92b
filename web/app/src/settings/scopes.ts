import type { TokenScope } from "@sidelight/client";

export const SCOPES: { scope: TokenScope; label: string; meaning: string }[] = [
  { scope: "read", label: "Read", meaning: "Read and follow your threads." },
  { scope: "send", label: "Send", meaning: "Make, change and delete threads, send messages and run tools." },
  { scope: "approve", label: "Approve", meaning: "Approve calls in your name, and change what runs unasked." },
];
