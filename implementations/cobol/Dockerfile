ARG BASE
FROM ${BASE}
RUN apt-get update \
 && apt-get install -y --no-install-recommends gcc libc6-dev \
 && rm -rf /var/lib/apt/lists/*
# Debian's GnuCOBOL 4 has no indexed files. Its GnuCOBOL 3 was built with a later libxml than it runs
# with, so every program would start with a warning about that; sed makes the warning's text empty.
RUN apt-get update \
 && apt-get install -y --no-install-recommends gnucobol3 \
 && rm -rf /var/lib/apt/lists/* \
 && sed -i --follow-symlinks 's/W\(arning: program compiled against libxml\)/\x00\1/' \
      /usr/lib/*/libxml2.so.2
