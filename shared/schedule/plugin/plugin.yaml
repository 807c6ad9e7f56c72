name: hermes-lean
version: "1"
description: "/lean: read the weekly checkup and repair from the chat, with no model in between"
provides_hooks: [pre_gateway_dispatch]
