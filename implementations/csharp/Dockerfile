ARG BASE

# Debian has no .NET, so py-rattler installs conda-forge's and stays behind in this stage.
FROM ${BASE} AS installer
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates python3-pip \
 && rm -rf /var/lib/apt/lists/*
RUN pip install --no-cache-dir --break-system-packages --root-user-action=ignore py-rattler==0.30.0
# os._exit skips Python's shutdown, in which rattler's threads sometimes crash.
RUN python3 -c "import asyncio, os, rattler; \
system = rattler.VirtualPackage.detect(); \
solving = rattler.solve(['conda-forge'], ['dotnet-sdk 10.*'], virtual_packages=system); \
asyncio.run(rattler.install(asyncio.run(solving), '/opt/conda', show_progress=False)); \
os._exit(0)" \
 && rm -rf /root/.cache
# Only `dotnet new` and `dotnet build` use these.
RUN rm -rf /opt/conda/lib/dotnet/packs /opt/conda/lib/dotnet/templates

FROM ${BASE}
COPY --from=installer /opt/conda/lib/dotnet /opt/dotnet
RUN ln -s /opt/dotnet/dotnet /usr/local/bin/dotnet
