#!/usr/bin/env bash
# The same answers from another compiler with no optimisation, on x86-64 without AVX, and on arm64.
[ "$(uname -m)" = x86_64 ] || exit 0
sh config/build/packages.sh install bin/clang:clang bin/qemu-aarch64:qemu-user \
    bin/aarch64-linux-gnu-gcc:gcc-aarch64-linux-gnu deb/libc6-dev-arm64-cross:libc6-dev-arm64-cross

# Each public header stands alone, as C and as C++, also with MSVC's rules and none of GCC's extensions.
for header in include/gridsweep/*.h; do
    for language in "c -std=c11" "c++ -std=c++11"; do
        for target in x86_64-linux-gnu "x86_64-pc-windows-msvc -DGS_USING_DLL -D__attribute__=not_in_msvc"; do
            # shellcheck disable=SC2086 # Each is several flags.
            clang -x $language --target=$target -ffreestanding -fsyntax-only -Wall -Wextra -pedantic-errors \
                -Werror -Wno-unused-function "$header"
        done
    done
done

jobs=-j$(nproc)
make -s "$jobs" build/answers
make -s "$jobs" BUILD=build/clang CC=clang CFLAGS=-O0 build/clang/answers
# The daemon is compiled against this machine's headers of its libraries, and not linked.
arm64=(make -s "$jobs" BUILD=build/arm64 CC=aarch64-linux-gnu-gcc LDFLAGS=-static
    CPPFLAGS="-idirafter /usr/include -idirafter /usr/include/x86_64-linux-gnu")
"${arm64[@]}" CFLAGS=-O2 build/arm64/answers
"${arm64[@]}" CFLAGS=-O0 build/arm64/libservice.a build/arm64/src/daemon/main.o

expected=$(build/answers)
for program in build/clang/answers "qemu-x86_64 -cpu qemu64 build/answers" \
    "qemu-aarch64 build/arm64/answers"; do
    answers=$($program)
    echo "$program: $answers, expected $expected"
    [ "$answers" = "$expected" ]
done
