/* Reports as JSON. Addresses and hashes are strings. */
#ifndef COSIM_REPORT_DOCUMENT_H
#define COSIM_REPORT_DOCUMENT_H

#include "cosim/report/report.h"

#include <cJSON.h>
#include <stdio.h>

cJSON *document_report(const struct report *report);

/* What a reader must know of how the run was set up. */
void document_add_set_up(cJSON *object, const struct report *report);

/* The findings of one standing, as a list. */
cJSON *document_findings(const struct report *report, enum standing standing);

/* Adds a string that is valid UTF-8 whatever `text` holds. NULL adds nothing. */
void document_add_text(cJSON *object, const char *key, const char *text);

void document_add_count(cJSON *object, const char *key, uint64_t count);
void document_add_address(cJSON *object, const char *key, uint32_t address);
cJSON *document_append_object(cJSON *list);

/* Returns a new string, which ends with a line feed. */
char *document_print(const cJSON *document);
void document_write(FILE *stream, const cJSON *document);

#endif
