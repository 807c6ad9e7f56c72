mcp_servers:
  docs:
    command: demo
    enabled: false
