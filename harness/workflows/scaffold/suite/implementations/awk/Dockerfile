# Debian comes with awk.
ARG BASE
FROM ${BASE}
