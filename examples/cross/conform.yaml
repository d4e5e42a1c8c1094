# yaml-language-server: $schema=../../schemas/conform.json
problems:
  murmur:
    inputs: {text: text}
    outputs: {hash: integer}
    cases:
      known: {vectors: hashes.csv}

ports:
  c:
    toolchain: c
    sources: [murmur.c]
    build: gcc -O2 -Wall murmur.c -o murmur
    run: ./murmur
    # A static program needs none of its processor's libraries, so qemu-user can run it as it is.
    variants:
      arm64:
        dependencies:
          apt: [qemu-user, gcc-aarch64-linux-gnu, libc6-dev-arm64-cross]
        build: aarch64-linux-gnu-gcc -O2 -Wall -static murmur.c -o murmur
        run: qemu-aarch64 ./murmur
      s390x:
        dependencies:
          apt: [qemu-user, gcc-s390x-linux-gnu, libc6-dev-s390x-cross]
        build: s390x-linux-gnu-gcc -O2 -Wall -static murmur.c -o murmur
        run: qemu-s390x ./murmur
