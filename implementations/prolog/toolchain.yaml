suffixes: [.pl, .pro, .prolog]
# Without -t halt, a program that does not halt would take standard input for queries.
run: swipl -q -f none -t halt -s ./{source} -- {data}
