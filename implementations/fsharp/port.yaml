# yaml-language-server: $schema=../../schemas/port.json
name: F#
toolchain: csharp
version: sdk=$(DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 dotnet --version) && echo ".NET SDK $sdk"
min_version: "8.0"
# `dotnet build` wants a project and a package restore, so this calls the newest SDK's compiler
# against the newest runtime's libraries. Both lists end their lines with `VERSION [FOLDER]`.
build: |
  newest() { sed -En "s|^$1([0-9][^ ]*) \[(.*)\]|\2/\1|p" | tail -n 1; }
  sdk=$(dotnet --list-sdks | newest "")
  runtime=$(dotnet --list-runtimes | newest "Microsoft.NETCore.App ")
  cp "$sdk/FSharp/FSharp.Core.dll" .
  printf -- '-r:%s\n' FSharp.Core.dll "$runtime"/System.*.dll "$runtime"/netstandard.dll \
    > references.rsp
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_gcServer=0 dotnet "$sdk/FSharp/fsc.dll" --nologo \
    --optimize+ --warnaserror --noframework --targetprofile:netcore --nocopyfsharpcore \
    @references.rsp main.fs --out:main.dll
  cat > main.runtimeconfig.json <<END
  {"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "${runtime##*/}"}}}
  END
run: DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 dotnet main.dll {data}
