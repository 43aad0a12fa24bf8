#!/usr/bin/env bash
# A program built against the released library runs with this one. It needs git's history.
. tests/deploy/common.sh
need bin/abidw:abigail-tools bin/python3:python3 bin/git:git

release=58e7c2e

# describe SOURCE NAME: builds that tree's library in $work/NAME, and writes $work/NAME.xml.
describe() {
    make -s -C "$1" -j"$(nproc)" BUILD="$work/$2" WERROR= \
        CFLAGS='-O0 -g -fno-eliminate-unused-debug-types' "$work/$2/libgridsweep.so" >/dev/null
    abidw --load-all-types --out-file "$work/$2.xml" "$work/$2/libgridsweep.so.0"
    cc -dM -E -I"$1/include" "$1/include/gridsweep/gridsweep.h" | grep '^#define GS_' |
        grep -v ' GS_VERSION \| GS_API \| GS_DEFAULT_' | sort >"$work/$2.macros"
}

# compare OLD NEW
compare() {
    python3 tests/release/compare_abi.py "$work/$1.xml" "$work/$2.xml" &&
        ! comm -23 "$work/$1.macros" "$work/$2.macros" | sed 's/^/ABI break: changed /' | grep .
}

# sample NAME SED-SCRIPT: describes a small library, so edited.
sample() {
    rm -rf "${work:?}/tree" "${work:?}/$1"
    mkdir -p "$work/tree/include/gridsweep" "$work/tree/src/core"
    cp Makefile "$work/tree/"
    install -D /dev/null "$work/tree/tests/rules.mk"
    touch "$work/tree/include/gridsweep/base.h"
    sed "$2" "$work/sample.h" >"$work/tree/include/gridsweep/gridsweep.h"
    sed "$2" "$work/sample.c" >"$work/tree/src/core/sample.c"
    describe "$work/tree" "$1"
}

allowed() {
    sample edited "$1"
    expect Compared compare sample edited
}

# breaking TEXT SED-SCRIPT
breaking() {
    sample edited "$2"
    refused "ABI break: $1" compare sample edited
}

check_the_check() {
    cat >"$work/sample.h" <<'END'
#define GS_LIMIT 8
#define GS_API __attribute__((visibility("default")))
typedef enum gs_kind { GS_ONE, GS_TWO } gs_kind;
typedef struct gs_ask { char flag; int x; int y; gs_kind kind; long reserved[2]; } gs_ask;
GS_API int gs_answer(const gs_ask *ask, float scale);
END
    cat >"$work/sample.c" <<'END'
#include <gridsweep/gridsweep.h>
int gs_answer(const gs_ask *ask, float scale) { return ask && scale > 0; }
END
    sample sample ''
    allowed 's/long reserved\[2\]/double cost; const void *extension/; s/GS_TWO/&, GS_THREE/'
    allowed 's/long reserved\[2\]/int cost; int reserved[3]/'
    breaking 'gs_ask had 32 bytes' 's/long reserved/double cost; &/'
    breaking 'gs_ask.x was' 's/int x; int y/int y; int x/'
    breaking 'gs_ask.y was' 's/int y/float y/'
    breaking 'gs_ask.other is new' 's/char flag;/& char other;/'
    breaking 'enumerator GS_TWO' 's/GS_TWO/GS_HALF, &/'
    breaking 'function gs_answer' 's/float scale/double scale/'
    breaking 'function gs_answer' 's/gs_answer/gs_reply/'
    breaking 'function gs_answer' 's/^GS_API int/int/; s/^int gs_answer.*}$/&\nGS_API int gs_other(void); int gs_other(void) { return 0; }/'
    breaking 'changed #define GS_LIMIT' 's/GS_LIMIT 8/GS_LIMIT 4/'
}

check_the_check
git cat-file -e "$release^{commit}" || fail "commit $release is missing; try git fetch --unshallow"
mkdir "$work/source"
git archive $release | tar -x -C "$work/source"
describe "$work/source" released
describe . current
compare released current
