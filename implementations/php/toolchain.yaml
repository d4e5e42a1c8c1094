suffixes: [.php]
includes: \b(?:require|include)(?:_once)?\b[^"';\n]*["']([^"'\n]+)["']
included: [.inc]
# Debian's php.ini leaves assertions out.
run: >-
  php -d display_errors=stderr -d log_errors=0 -d short_open_tag=1 -d zend.assertions=1
  ./{source} {data}
