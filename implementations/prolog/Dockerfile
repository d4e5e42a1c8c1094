ARG BASE
FROM ${BASE}
RUN apt-get update \
 && apt-get install -y --no-install-recommends swi-prolog-core swi-prolog-core-packages \
 && rm -rf /var/lib/apt/lists/*
