suffixes: [.cs]
# `dotnet build` wants a project and a package restore, so this calls the compiler itself, with the
# namespaces that a new project imports unasked, unless they make a name ambiguous (CS0104).
# DEBUG and TRACE keep assertions.
build: |
  root=$(dirname "$(realpath "$(command -v dotnet)")")
  runtime=$(echo "$root"/shared/Microsoft.NETCore.App/*)
  printf -- '-reference:%s\n' "$runtime"/System.*.dll "$runtime"/Microsoft.*.dll > references.rsp
  printf 'global using System%s;\n' "" .Collections.Generic .IO .Linq .Threading \
    .Threading.Tasks > usings
  compile() {
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 dotnet "$root"/sdk/*/Roslyn/bincore/csc.dll -nologo \
      -optimize -unsafe -define:DEBUG,TRACE @references.rsp "$@" ./{source} -out:program.dll
  }
  compile usings > errors || if grep -q CS0104 errors; then compile; else cat errors; exit 1; fi
  cat > program.runtimeconfig.json <<END
  {"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "${runtime##*/}"}}}
  END
# Not in invariant mode, in which text sorts by its codes and a culture is ignored.
run: dotnet program.dll {data}
