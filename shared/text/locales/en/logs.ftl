log-size = { $file } has grown to { $bytes }
