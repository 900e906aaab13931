/* Turns the labels of pprof's samples into contexts. Some labels also say which thread ran, and one that a
 * sample is from the base of a comparison. Loader thread. */
#pragma once

#include "import/pprof/pprof_message.h"

struct pprof_labels {
    struct pprof_message *message;
    struct string_pool known; /* lists of labels as the file has them */
    GArray *contexts;         /* for each of those */
    GArray *numbers;          /* of the list at hand */
    uint32_t *list_plus_one;  /* by sample, once it has been asked about */
};

void pprof_labels_init(struct pprof_labels *labels, struct pprof_message *message);
void pprof_labels_deinit(struct pprof_labels *labels);

/* Its event and count are still to be set. */
struct context pprof_labels_context(struct pprof_labels *labels, size_t sample);
