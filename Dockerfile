# docs/running.md says how to run this, and what has not been tried.
FROM node:24-trixie-slim AS build
# For SQLite, where no prebuilt binding can be fetched.
RUN apt-get update && apt-get install -y --no-install-recommends python3 make g++
WORKDIR /app
COPY . .
RUN JOBS=max npm ci && npm prune --omit=dev --ignore-scripts

FROM node:24-trixie-slim
# Such as "chromium fonts-noto-cjk".
ARG PACKAGES=""
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap ca-certificates git tini $PACKAGES \
  && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/recipes recipes

# A new volume starts with this configuration, since a published port cannot reach the container's loopback.
RUN chmod +x dist/gateway/cli/main.js \
  && ln -s /app/dist/gateway/cli/main.js /usr/local/bin/foyer \
  && mkdir -m 700 /data \
  && printf 'version: 1\nserver:\n  host: 0.0.0.0\n' >/data/foyer.yaml \
  && chown -R node:node /data
ENV FOYER_HOME=/data
VOLUME /data
USER node
EXPOSE 8080
HEALTHCHECK --start-period=2m \
  CMD ["node", "-e", "fetch(fs.readFileSync('/data/url', 'utf8').trim() + '/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
# Foyer's commands leave orphans behind, which the first process has to reap.
ENTRYPOINT ["tini", "--", "foyer"]
CMD ["start"]
