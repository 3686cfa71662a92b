/** What to give an outside MCP client so that it reaches this server. */
export function clientSnippets(url: string, token: string): { claudeCode: string; json: string } {
  const authorization = `Bearer ${token}`;
  const server = { type: "http", url, headers: { Authorization: authorization } };
  return {
    claudeCode: `claude mcp add --transport http sidelight ${shellWord(url)} --header "Authorization: ${authorization}"`,
    json: JSON.stringify({ mcpServers: { sidelight: server } }, null, 2),
  };
}

/** A shell would read the brackets of an IPv6 address as a pattern. */
function shellWord(text: string): string {
  return /^[\w:/.-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
