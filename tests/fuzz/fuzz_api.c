/* The libFuzzer target for the API's entry point. */
#include <stdint.h>

#include "format/any_request.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    try_any_request(bytes, length);
    return 0;
}
