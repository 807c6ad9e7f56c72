# Every byte here is sent with every request. The names are Hermes's, so that the other tools count their use.
# A parameter is `name: description`; `?` marks an optional one, and `#` or `{}` one that is not a string.
- name: read_file
  toolset: file
  about: Read a text file.
  parameters: {path: "", "offset?#": "First line, from 1"}
- name: write_file
  toolset: file
  about: Create or replace a file.
  parameters: {path: "", content: ""}
- name: patch
  toolset: file
  about: Replace text that occurs once in a file.
  parameters: {path: "", old_string: "", new_string: ""}
- name: search_files
  toolset: file
  about: Find lines by regular expression below a path. Without a pattern, list the files.
  parameters: {"path?": "", "pattern?": ""}
- name: terminal
  toolset: terminal
  about: Run a shell command to its end.
  parameters: {command: ""}
- name: skills_list
  toolset: skills
  about: Search all skills, in English or Chinese.
  parameters: {query: ""}
- name: skill_view
  toolset: skills
  about: Load a skill, or one of its files.
  parameters: {name: "", "file_path?": ""}
- name: skill_manage
  toolset: skills
  about: Save or change a procedure worth keeping.
  parameters:
    action: create, patch, delete or restore
    name: ""
    "content?": "SKILL.md, with name and description in its frontmatter"
    "old_string?": ""
    "new_string?": ""
    "file_path?": ""
- name: memory
  toolset: memory
  about: Keep short notes for later conversations.
  parameters: {action: "add, replace, remove or read", "target?": memory or user, "content?": "", "old_text?": ""}
- name: tool_describe
  toolset: mcp
  about: List an MCP server's tools, or get one tool's schema.
  parameters: {name: A server or a tool}
- name: tool_call
  toolset: mcp
  about: Call an MCP tool.
  parameters: {name: "", "arguments?{}": ""}
