# yaml-language-server: $schema=../../schemas/port.json
name: PHP
version: php -n -r 'echo "PHP ", PHP_VERSION, "\n";'
min_version: "8.2"
run: php -n -d error_reporting=E_ALL -d display_errors=stderr main.php {data}
