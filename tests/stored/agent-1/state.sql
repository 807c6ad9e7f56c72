CREATE TABLE sessions (
    id TEXT PRIMARY KEY, source TEXT NOT NULL, model TEXT, model_config TEXT, system_prompt TEXT,
    parent_session_id TEXT, started_at REAL NOT NULL, ended_at REAL, message_count INTEGER DEFAULT 0,
    tool_call_count INTEGER DEFAULT 0, api_call_count INTEGER DEFAULT 0, input_tokens INTEGER DEFAULT 0,
    output_tokens INTEGER DEFAULT 0, cache_read_tokens INTEGER DEFAULT 0);
CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, role TEXT NOT NULL, content TEXT,
    tool_call_id TEXT, tool_calls TEXT, tool_name TEXT, reasoning_content TEXT, timestamp REAL NOT NULL,
    active INTEGER NOT NULL DEFAULT 1);
INSERT INTO sessions VALUES ('20270101_090000_000001', 'cli', 'm',
    '{"lean_agent":1,"tools":[],"model":["custom","m"],"is_without_tools":false,"summary":[{"topic":"tea","decision":"oolong","refs":[]}]}',
    'An older prompt', NULL, 1798794000.0, 1798794009.0, 4, 1, 2, 900, 20, 0);
INSERT INTO messages VALUES
    (1, '20270101_090000_000001', 'user', 'Which tea?', NULL, NULL, NULL, NULL, 1798794000.0, 0),
    (2, '20270101_090000_000001', 'assistant', '', NULL,
        '[{"id":"call_1","type":"function","function":{"name":"skill_view","arguments":"{\"name\":\"tea\"}"}}]', NULL, NULL, 1798794003.0, 1),
    (3, '20270101_090000_000001', 'tool', 'Three minutes', 'call_1', NULL, 'skill_view', NULL, 1798794004.0, 1),
    (4, '20270101_090000_000001', 'assistant', 'Done.', NULL, NULL, NULL, NULL, 1798794009.0, 1);
