/* The rules of a model that a run broke. */
#ifndef COSIM_RUN_BREACHES_H
#define COSIM_RUN_BREACHES_H

#include "cosim/run/observe.h"

/* Adds a finding for each rule and actor, in order of time. */
void breaches_gather(const struct moment *now);

#endif
