suffixes: [.php]
run: php -d display_errors=stderr -d log_errors=0 ./{source} {data}
