log-size = { $file } 已增长到 { $bytes }
