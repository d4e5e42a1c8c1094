ARG BASE
FROM ${BASE}
RUN apt-get update \
 && apt-get install -y --no-install-recommends gcc libc6-dev \
 && rm -rf /var/lib/apt/lists/*
# GnuCOBOL 3 as Debian 13 builds it prints a warning about libxml whenever a program starts.
RUN apt-get update \
 && apt-get install -y --no-install-recommends gnucobol4 \
 && rm -rf /var/lib/apt/lists/*
