/* A fuzz target is one file that defines the function below. tests/fuzz/run gives it to libFuzzer;
 * an ordinary build links it with replay.c, and runs it on its seeds as a test. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "cosim/input/file.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

/* A copy, as file_read() would give it. */
struct blob fuzz_blob(const uint8_t *data, size_t bytes);

/* The path of a file that has these contents until the next call. */
const char *fuzz_file(const uint8_t *data, size_t bytes);

/* Fills `to` with the data, and then with random bytes that the data seeds. */
void fuzz_fill(uint8_t *to, size_t to_bytes, const uint8_t *data, size_t bytes);

/* Ends the program, and so reports the input, unless the condition holds. */
void fuzz_require(bool condition, const char *complaint);

#define FUZZ_ROM BUILD_DIR "/tests/fuzz/wild.32x"

#endif
