/* One libFuzzer target for each reader: the program is named after its format. */
#include <errno.h>
#include <stdint.h>

#include "format/any_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    try_any_file(program_invocation_short_name, bytes, length);
    return 0;
}
