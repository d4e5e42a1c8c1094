# The toolchain alone: programs are copied in at run time, so editing one never rebuilds this.
# BASE is Debian 13. Name no architecture, so that the image builds on any machine.
ARG BASE
FROM ${BASE}
# Uncomment these lines, with your language's Debian packages in place of PACKAGES.
# RUN apt-get update \
#  && apt-get install -y --no-install-recommends PACKAGES \
#  && rm -rf /var/lib/apt/lists/*
