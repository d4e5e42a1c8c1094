suffixes: [.php]
run: php -d display_errors=stderr -d log_errors=0 -d short_open_tag=1 ./{source} {data}
