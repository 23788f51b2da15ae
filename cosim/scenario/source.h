/* What the scenarios of every system share: one extends another, and a value may depend on the
 * parameters. These turn such a document into a plain one. */
#ifndef COSIM_SCENARIO_SOURCE_H
#define COSIM_SCENARIO_SOURCE_H

#include "cosim/output/output.h"
#include "cosim/parameter/parameter.h"

enum { SOURCE_LIMIT_MIB = 1, SOURCE_MAX_BASES = 16 };

/* A scenario's top level may have these beside its system's own. */
#define SOURCE_KEYS "extends", "replace", "parameters", "set", "example", "description", "$schema"

/* Merges into `json` the scenarios that it extends, and adds their paths to `inputs`, which must
 * outlive it. Their texts are left in `*texts`, a new string or NULL; given back as `carried`, that
 * stands in for the files. */
bool source_extend(struct json *json, const char *carried, char **texts, struct paths *inputs);

/* Whether "replace" names only these keys. */
bool source_check_replace(const struct json *json, const char *const keys[]);

/* Drops each object whose "when" does not hold, and puts a number in the place of each string that
 * begins with '='. The members of "values" stay formulas. */
bool source_substitute(struct json *json, const struct parameters *parameters);

/* The file that `node` names: beside the scenario in which that stands, or else among the examples.
 * It is added to `inputs`. A NULL node leaves `*path` as it is. */
bool source_path(const struct json *json, const cJSON *node, struct paths *inputs,
                 const char **path);

/* A file or folder that is installed under share/cosim, or lies so in the build tree. A new string,
 * or NULL. */
char *source_find_installed(const char *name);

#endif
