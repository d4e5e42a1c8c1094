# yaml-language-server: $schema=../../schemas/port.json
name: Ruby
version: ruby -e 'puts "Ruby " + RUBY_VERSION'
min_version: "3.0"
run: ruby -w main.rb {data}
timeout: 600  # mini-batch descent over 10,000 rows can take a minute
