config-unparsable = config.yaml 第 { $line } 行第 { $column } 列无法解析：{ $reason }
config-fails-open = Hermes 会忽略整个文件，所有平台都将获得全部默认工具，包括终端。
config-mend-line = 请用编辑器修改 { $path }:{ $line }:{ $column }。此时运行 `hermes config set` 会清空文件。
config-tab = config.yaml 第 { $line } 行有制表符
config-tab-effect = 网关自己的解析器会拒绝该文件，平台设置因此失效。
config-tab-advice = 请把制表符换成空格。
config-wrong-owner = 主目录的所有者（用户 { $owner }）无法读取 config.yaml
drift-more = { $platform } 比 { $source } 多出：{ $names }
