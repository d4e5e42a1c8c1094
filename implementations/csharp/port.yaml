# yaml-language-server: $schema=../../schemas/port.json
name: C#
dependencies:
  conda: [dotnet-sdk=10.0.401]
  # Only `dotnet new` and `dotnet build` use packs and templates. The package puts `dotnet` on the
  # path from an activation script, which nothing here runs.
  conda_tidy: |
    rm -rf include lib/dotnet/packs lib/dotnet/templates lib/dotnet/sdk/*/DotnetTools
    mkdir -p bin
    ln -sf ../lib/dotnet/dotnet bin/dotnet
version: sdk=$(DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 dotnet --version) && echo ".NET SDK $sdk"
min_version: "8.0"
# `dotnet build` wants a project and a package restore, so this calls the newest SDK's compiler
# against the newest runtime's libraries. Both lists end their lines with `VERSION [FOLDER]`.
build: |
  set -e
  newest() { sed -En "s|^$1([0-9][^ ]*) \[(.*)\]|\2/\1|p" | tail -n 1; }
  sdk=$(dotnet --list-sdks | newest "")
  runtime=$(dotnet --list-runtimes | newest "Microsoft.NETCore.App ")
  printf -- '-reference:"%s"\n' "$runtime"/System.*.dll > references.rsp
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 dotnet "$sdk/Roslyn/bincore/csc.dll" -nologo -optimize \
    -langversion:12 -nullable:enable -warnaserror @references.rsp main.cs -out:main.dll
  cat > main.runtimeconfig.json <<END
  {"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "${runtime##*/}"}}}
  END
run: DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 dotnet main.dll {data}
