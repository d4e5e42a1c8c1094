# Replace this file with a program in your language. It should read the file that its one argument
# names, follow expected/@PROBLEM@/README.md, and print one `name value` line a metric.
echo "not written yet: it was given $1, which has $(wc -l <"$1") lines" >&2
exit 1
