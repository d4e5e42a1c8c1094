suffixes: [.cs]
# `dotnet build` wants a project and a package restore, so this calls the compiler itself, with the
# namespaces that a new project imports unasked.
build: |
  root=$(dirname "$(realpath "$(command -v dotnet)")")
  runtime=$(echo "$root"/shared/Microsoft.NETCore.App/*)
  printf -- '-reference:%s\n' "$runtime"/System.*.dll "$runtime"/Microsoft.*.dll > references.rsp
  printf 'global using System%s;\n' "" .Collections.Generic .IO .Linq .Threading \
    .Threading.Tasks > usings
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 dotnet "$root"/sdk/*/Roslyn/bincore/csc.dll -nologo \
    -optimize -unsafe @references.rsp usings ./{source} -out:program.dll
  cat > program.runtimeconfig.json <<END
  {"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "${runtime##*/}"}}}
  END
run: >-
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_SYSTEM_GLOBALIZATION_PREDEFINED_CULTURES_ONLY=0
  dotnet program.dll {data}
