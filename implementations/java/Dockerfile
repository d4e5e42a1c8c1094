ARG BASE
FROM ${BASE}
# The JDK's installer fails without this folder, which a slim base may lack.
RUN mkdir -p /usr/share/man/man1
RUN apt-get update \
 && apt-get install -y --no-install-recommends default-jdk-headless \
 && rm -rf /var/lib/apt/lists/*
