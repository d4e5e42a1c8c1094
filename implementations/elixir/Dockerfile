ARG BASE
FROM ${BASE}
RUN apt-get update \
 && apt-get install -y --no-install-recommends elixir \
 && rm -rf /var/lib/apt/lists/*
