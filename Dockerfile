FROM node:22-bookworm-slim AS web
WORKDIR /source/web
COPY web .
RUN npm ci --include=dev --no-audit --no-fund && npm run build

FROM rust:1.95-bookworm AS server
WORKDIR /source
COPY . .
COPY --from=web /source/web/dist web/dist
RUN SIDELIGHT_WEB_DIST=/source/web/dist cargo build --release --locked --bin sidelight

# With Node, which most MCP servers and coding agents need.
FROM node:22-bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl git \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 7410 --create-home sidelight \
    && install -d -o sidelight -g sidelight -m 700 /var/lib/sidelight /home/sidelight/work
COPY --from=server /source/target/release/sidelight /usr/local/bin/
USER 7410
WORKDIR /home/sidelight/work
ENV SIDELIGHT_DATA_DIR=/var/lib/sidelight SIDELIGHT_LISTEN=0.0.0.0:7410
VOLUME /var/lib/sidelight
EXPOSE 7410
HEALTHCHECK CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:7410/readyz"]
ENTRYPOINT ["sidelight"]
CMD ["serve", "--no-open"]
