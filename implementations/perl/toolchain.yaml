suffixes: [.pl]
includes: \b(?:require|do)\s*\(?\s*["']([^"'\n]+)["']
included: [.pm]
# Programs from before Perl 5.26 expect `use`, `require` and `do` to look in the working folder.
run: PERL_USE_UNSAFE_INC=1 perl ./{source} {data}
