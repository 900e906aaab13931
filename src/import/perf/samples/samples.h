/* Turns sample records into the profile's samples. Loader thread. */
#pragma once

#include "import/perf/recording.h"

void samples_init(struct recording *recording);
void samples_deinit(struct recording *recording);

/* Starts to fetch the table entry of a sample's leaf, which is the stack's rarest frame and so seldom in the
 * processor's cache. It takes any record that is soon to be applied; a wrong guess costs nothing. */
void samples_prefetch_leaf(struct recording *recording, const uint8_t *bytes);

bool samples_add(struct recording *recording, const struct record *record, GError **error);

/* Completes the samples that wait for this user call chain. */
bool samples_complete_deferred(struct recording *recording, struct cursor body, GError **error);
/* Adds those whose user chain never came, as cut stacks. */
bool samples_release_deferred(struct recording *recording, GError **error);
