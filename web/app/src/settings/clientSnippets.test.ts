import { expect, it } from "vitest";
import { clientSnippets } from "./clientSnippets";

it("quotes an address only if a shell would change it", () => {
  expect(clientSnippets("https://chat.example/mcp", "t0k").claudeCode).toBe(
    'claude mcp add --transport http sidelight https://chat.example/mcp --header "Authorization: Bearer t0k"',
  );
  expect(clientSnippets("http://[::1]:7410/mcp", "t0k").claudeCode).toContain(" 'http://[::1]:7410/mcp' ");
});
