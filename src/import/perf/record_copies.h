/* Copies of records whose bytes do not stay in place, as in a pipe or a compressed file. A recording of
 * switches has millions of small ones, which leave in about the order in which they came, so they share large
 * blocks. Loader thread. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Zero-initialize it. */
struct record_copies {
    struct copy_block *filling; /* or NULL */
    size_t used;                /* of that block */
    GSList *spare;
};

/* Every copy must have been released. */
void record_copies_deinit(struct record_copies *copies);
const uint8_t *record_copies_add(struct record_copies *copies, const uint8_t *bytes, uint16_t size);
void record_copies_release(struct record_copies *copies, const uint8_t *copy);
