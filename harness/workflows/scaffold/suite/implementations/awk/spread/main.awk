NR > 1 { values[++count] = $1; total += $1 }

END {
    mean = total / count
    for (i = 1; i <= count; i++) squares += (values[i] - mean) ^ 2
    printf "count %d\nmean %.15g\nsd %.15g\n", count, mean, sqrt(squares / (count - 1))
}
