from fastmcp import FastMCP
from fastmcp.apps.approval import Approval

server = FastMCP("Approval")
server.add_provider(Approval())
server.run(transport="stdio", show_banner=False)
