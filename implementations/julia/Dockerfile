ARG BASE

# Debian has no Julia, so it comes from conda-forge. The installer stays behind in this stage.
FROM ${BASE} AS install
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates patchelf python3-pip \
 && rm -rf /var/lib/apt/lists/*
RUN pip install --no-cache-dir --break-system-packages py-rattler==0.30.0
# os._exit skips Python's shutdown, in which rattler's threads sometimes crash.
RUN python3 -c "import asyncio, os, rattler; \
records = asyncio.run(rattler.solve(['conda-forge'], ['julia 1.12.*'], \
    virtual_packages=rattler.VirtualPackage.detect())); \
asyncio.run(rattler.install(records, '/opt/julia', show_progress=False)); \
os._exit(0)"
# This library asks for an executable stack, which glibc 2.41 refuses when Julia loads it.
RUN patchelf --clear-execstack /opt/julia/lib/libopenlibm.so
RUN cd /opt/julia && rm -rf include man lib/*.a lib/perl5 share/doc share/locale share/man

FROM ${BASE}
COPY --from=install /opt/julia /opt/julia
RUN ln -s /opt/julia/bin/julia /usr/local/bin/julia
