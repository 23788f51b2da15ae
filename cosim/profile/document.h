/* A profile as JSON. docs/profile.md lists the keys. */
#ifndef COSIM_PROFILE_DOCUMENT_H
#define COSIM_PROFILE_DOCUMENT_H

#include "cosim/profile/profile.h"
#include "cosim/report/document.h"

/* The report is that of the same run, and has the symbols. */
cJSON *profile_document(const struct profile *profile, const struct report *report);

#endif
