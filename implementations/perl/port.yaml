# yaml-language-server: $schema=../../schemas/port.json
name: Perl
version: perl -e 'printf "Perl %vd\n", $^V'
min_version: "5.36"
run: perl main.pl {data}
timeout: 600  # mini-batch descent over 10,000 rows can take a minute
