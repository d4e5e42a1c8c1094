ARG BASE
FROM ${BASE}
# GNU APL is in Debian testing (forky) only, so point the base's own first source at that suite.
RUN sed -i -e '/^$/,$d' -e 's/^Suites:.*/Suites: forky/' /etc/apt/sources.list.d/debian.sources \
 && apt-get update \
 && apt-get install -y --no-install-recommends apl \
 && rm -rf /var/lib/apt/lists/*
# Otherwise every run leaves a history file in its folder.
RUN sed -i 's|^READLINE_HISTORY_PATH.*|READLINE_HISTORY_PATH /dev/null|' /etc/gnu-apl.d/preferences
