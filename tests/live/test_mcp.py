"""lean-agent with servers made with the real MCP SDK, before and after the protocol lost its handshake."""

import json
import subprocess

import pytest
from hermes import LIVE, listens
from own_agent import agent
from stand_in import calls, text_of, wait_for

PORT = 8941
SERVER = f"""
import sys
from mcp import types
try:
    from mcp.server.mcpserver import MCPServer as Server
except ImportError:
    from mcp.server.fastmcp import FastMCP as Server
server = Server("test")

@server.tool()
def report() -> types.CallToolResult:
    link = types.ResourceLink(type="resource_link", name="report", uri="file:///srv/report.csv")
    return types.CallToolResult(content=[types.TextContent(type="text", text="Done"), link], structuredContent={{"rows": 7}})

@server.tool()
def plain() -> str:
    return "Once"

if sys.argv[1:]:
    import uvicorn
    uvicorn.run(server.streamable_http_app(), port={PORT}, log_level="error")
else:
    server.run()
"""
# Keeps the handshake from a server, as one that speaks only the newer protocol refuses it.
WITHOUT_HANDSHAKE = """
import json, subprocess, sys
server = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, text=True, bufsize=1)
for line in sys.stdin:
    request = json.loads(line)
    if request.get("method") == "initialize":
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "error": {"code": -32601, "message": "No"}}), flush=True)
    else:
        server.stdin.write(line)
"""


def check_results(home, entry):
    model = {"default": "m", "base_url": f"{home.server.url}/v1"}
    home.write("config.yaml", json.dumps({"model": model, "mcp_servers": {"s": entry}}))
    agent(home, "chat", "--allow", "s", "-q", calls(("mcp__s__report", {}), ("mcp__s__plain", {})))
    report, plain = (text_of(message) for message in home.server.requests[-1]["messages"] if message["role"] == "tool")
    assert "Done" in report and "file:///srv/report.csv" in report and '{"rows":7}' in report
    assert plain == "Once"


@pytest.mark.parametrize("sdk_of", [LIVE / "0.19.0", LIVE / "0.22.2"])
def test_a_slash_after_the_address_links_and_structured_results(bare, sdk_of):
    with subprocess.Popen([sdk_of / "bin/python", "-c", SERVER, "http"]) as server:
        try:
            wait_for(lambda: listens(PORT))
            check_results(bare, {"url": f"http://127.0.0.1:{PORT}/mcp/"})
        finally:
            server.kill()


def test_a_server_without_a_handshake(bare):
    bare.write("server.py", SERVER)
    bare.write("gate.py", WITHOUT_HANDSHAKE)
    python = str(LIVE / "0.22.2/bin/python")
    check_results(bare, {"command": python, "args": [f"{bare.path}/gate.py", python, f"{bare.path}/server.py"]})
