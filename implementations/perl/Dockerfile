# Debian's base system has perl-base, which holds every module used.
ARG BASE
FROM ${BASE}
