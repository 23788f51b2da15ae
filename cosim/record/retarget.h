/* Carrying a recording's faults over to a rebuilt ROM. The scenario's faults begin as copies of the
 * recording's, and keep their places in the list. */
#ifndef COSIM_RECORD_RETARGET_H
#define COSIM_RECORD_RETARGET_H

#include "cosim/record/recording.h"

/* Moves each fault to where its symbols are now. False if one is gone. */
bool retarget_places(const struct recording *recording, struct scenario *scenario,
                     struct error *err);

/* Then has each strike at the visit of its instruction that is nearest in time to the recorded one.
 * That takes trial runs; false if the simulator failed. */
bool retarget_times(const struct recording *recording, struct scenario *scenario,
                    struct error *err);

#endif
