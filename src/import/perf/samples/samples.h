/* The pipeline's last stage for samples: turns drafted ones into the profile's. Loader thread. */
#pragma once

#include "import/perf/samples/batch.h"

void samples_init(struct recording *recording);
void samples_deinit(struct recording *recording);

/* Takes a batch's samples in turn, and moves `*offset` past the drafts of this one. */
bool samples_add(struct recording *recording, struct batch *batch, uint32_t index, size_t *offset,
                 GError **error);

/* Completes the samples that wait for this user call chain. */
bool samples_complete_deferred(struct recording *recording, struct cursor body, GError **error);
/* Adds those whose user chain never came, as cut stacks. */
bool samples_release_deferred(struct recording *recording, GError **error);
