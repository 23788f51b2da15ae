/* Profiles for the terminal, made from their documents so that a saved one prints alike. */
#ifndef COSIM_PROFILE_PRINT_H
#define COSIM_PROFILE_PRINT_H

#include <cJSON.h>
#include <stdbool.h>
#include <stdio.h>

/* With `is_whole`, no list is cut short. */
void profile_print(FILE *stream, const cJSON *profile, bool is_whole);

/* Two profiles side by side, under these names. */
void profile_print_both(FILE *stream, const cJSON *const profiles[2], const char *const names[2],
                        bool is_whole);

#endif
