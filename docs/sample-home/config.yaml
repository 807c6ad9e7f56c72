# A home of lean-agent with five planted problems. A checkup of it starts no server and calls no model.
platform_toolsets:
  cli: [file, termnial, skills, memory]
mcp_servers:
  calendar:
    command: node
    args: [calendar-mcp/index.js]
