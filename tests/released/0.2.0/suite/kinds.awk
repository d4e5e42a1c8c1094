{ total += $1; sums = sums " " total }
END {
    if (!NR) exit 3
    print "label three numbers\neven false\nbearing 10.5\nonly 1\nsums" sums "\ntotal", total
}
