{ total += $1; printf "after %d lines: %.2f\n", NR, total }
