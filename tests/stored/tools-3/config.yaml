_config_version: 33
