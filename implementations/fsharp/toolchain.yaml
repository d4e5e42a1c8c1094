suffixes: [.fs, .fsx]
# `dotnet build` wants a project and a package restore, so this calls the compiler itself. A
# compiled script has no `fsi`, so it is given one that holds its arguments. DEBUG keeps assertions.
build: |
  root=$(dirname "$(realpath "$(command -v dotnet)")")
  runtime=$(echo "$root"/shared/Microsoft.NETCore.App/*)
  cp "$root"/sdk/*/FSharp/FSharp.Core.dll .
  printf -- '-r:%s\n' FSharp.Core.dll "$runtime"/System.*.dll "$runtime"/netstandard.dll \
    > references.rsp
  cat > ConformScript.fs <<END
  [<AutoOpen>]
  module ConformScript
  let fsi = {| CommandLineArgs = System.Environment.GetCommandLineArgs() |}
  END
  case {source} in *.fsx) interactive=--define:INTERACTIVE ;; *) interactive= ;; esac
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_gcServer=0 dotnet "$root"/sdk/*/FSharp/fsc.dll \
    --nologo --optimize+ --noframework --targetprofile:netcore --nocopyfsharpcore @references.rsp \
    --define:DEBUG --define:TRACE $interactive ConformScript.fs ./{source} --out:program.dll
  cat > program.runtimeconfig.json <<END
  {"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "${runtime##*/}"}}}
  END
# Not in invariant mode, in which text sorts by its codes and a culture is ignored.
run: dotnet program.dll {data}
