"""The prices that Hermes ships. Those that it would fetch are left out, since measuring contacts no provider."""

from typing import Any

from lean_hermes import find, need

PRICING = "agent.usage_pricing"
FIELDS = {"input": "input", "cached": "cache_read", "cache_write": "cache_write", "output": "output"}


def table() -> dict[str, dict[str, Any]]:
    """By provider, as state.db names it, and model."""
    prices: dict[str, dict[str, Any]] = {}
    for (provider, model), entry in need("_OFFICIAL_DOCS_PRICING", PRICING).items():
        rates = {name: getattr(entry, f"{field}_cost_per_million") for name, field in FIELDS.items()}
        if rates["input"] is not None:
            known = {name: float(rate) for name, rate in rates.items() if rate is not None}
            prices.setdefault(provider, {})[model.lower()] = known
    route_of = need("resolve_billing_route", PRICING)
    for provider in find("PROVIDER_REGISTRY", "hermes_cli.auth") or {}:
        billed_as = route_of("any", provider=provider).provider
        if billed_as in prices:
            prices[provider] = prices[billed_as]
    return prices
