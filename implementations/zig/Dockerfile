ARG BASE

# Debian has no Zig, and its makers publish it as a wheel. pip stays behind in this stage, whose
# first layer is the one that `dependencies.conda` uses.
FROM ${BASE} AS download
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates patchelf python3-pip \
 && rm -rf /var/lib/apt/lists/*
# Only programs that use C or C++ need what is removed.
RUN pip install --no-cache-dir --root-user-action=ignore --target /opt ziglang==0.17.1 \
 && cd /opt/ziglang/lib && rm -r include libc libcxx libcxxabi libtsan libunwind

FROM ${BASE}
COPY --from=download /opt/ziglang /opt/zig
RUN ln -s /opt/zig/zig /usr/local/bin/zig
