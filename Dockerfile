# Hermes's image, with the tools added: docker build --tag hermes-with-lean .
ARG HERMES=nousresearch/hermes-agent:latest

FROM rust:1.100-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /built

FROM ${HERMES}
COPY --from=build /built/bin/ /usr/local/bin/
