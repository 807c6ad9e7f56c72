mcp_servers:
  docs:
    command: demo
