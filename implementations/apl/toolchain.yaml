suffixes: [.apl]
# Without --noSV, every start waits for a server. Without --OFF, standard input would run as APL.
run: apl --script --noSV --OFF -f ./{source} -- {data}
