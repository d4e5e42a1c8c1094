# Debian's base system has mawk.
ARG BASE
FROM ${BASE}
