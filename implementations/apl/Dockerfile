ARG BASE
FROM ${BASE}
# GNU APL is in Debian testing (forky) only, so that suite is added, from the base's own mirror.
# The pins take APL 2.0 and its FFTW from it, and nothing else: glibc and libm stay the stable ones.
RUN cd /etc/apt \
 && sed -e '/^$/,$d' -e 's/^Suites:.*/Suites: forky/' sources.list.d/debian.sources \
    >sources.list.d/forky.sources \
 && printf 'Package: %s\nPin: %s\nPin-Priority: %s\n\n' \
    apl 'version 2.0-*' 990 libfftw3-double3 'version 3.3.*' 990 \
    '*' 'release n=forky' -1 >preferences.d/forky \
 && apt-get update \
 && apt-get install -y --no-install-recommends apl \
 && rm -rf /var/lib/apt/lists/* sources.list.d/forky.sources
# Otherwise every run leaves a history file in its folder.
RUN sed -i 's|^READLINE_HISTORY_PATH.*|READLINE_HISTORY_PATH /dev/null|' /etc/gnu-apl.d/preferences
