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

/* A string that is valid UTF-8 whatever `text` holds. */
cJSON *document_text(const char *text);

/* Adds such a string. NULL adds nothing. */
void document_add_text(cJSON *object, const char *key, const char *text);

void document_add_verdict(cJSON *object, bool passed);
void document_add_count(cJSON *object, const char *key, uint64_t count);
void document_add_address(cJSON *object, const char *key, uint32_t address);
void document_add_hash(cJSON *object, const char *key, uint64_t hash);
cJSON *document_append_object(cJSON *list);

void document_write(FILE *stream, const cJSON *document);
bool document_save(const char *path, const cJSON *document, struct error *err);

#endif
