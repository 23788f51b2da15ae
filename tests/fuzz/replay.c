/* Stands in for libFuzzer: runs the target once on each file that is named. */
#include "tests/fuzz/fuzz.h"

#include <stdio.h>

enum { LARGEST_MIB = 64 };

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        struct blob input;
        struct error err;
        fprintf(stderr, "%s\n", argv[i]);
        fuzz_require(file_read(argv[i], "input", LARGEST_MIB, &input, &err), err.message);
        LLVMFuzzerTestOneInput(input.data, input.bytes);
        free(input.data);
    }
    return argc > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
