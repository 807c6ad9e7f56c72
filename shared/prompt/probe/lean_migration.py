"""Migrates the scratch copy of the config, as an upgrade would."""

from lean_hermes import CONFIG, need, section


def lists() -> dict[str, list[str]]:
    config = need("read_raw_config", CONFIG)()
    found = {f"platform_toolsets.{name}": own for name, own in section(config, "platform_toolsets").items()}
    found["toolsets"] = config.get("toolsets")
    for parent, key in (("agent", "disabled_toolsets"), ("skills", "disabled"), ("plugins", "enabled")):
        found[f"{parent}.{key}"] = section(config, parent).get(key)
    return {key: [str(name) for name in own] for key, own in found.items() if isinstance(own, list) and own}


def migrate() -> dict[str, list[list[str] | None]]:
    """Gives the lists that changed."""
    before = lists()
    need("migrate_config", CONFIG)(interactive=False, quiet=True)
    after = lists()
    return {key: [before.get(key), after.get(key)] for key in before | after if before.get(key) != after.get(key)}
