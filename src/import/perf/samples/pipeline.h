/* Builds stacks on all cores. Records pass through three stages:
 *
 * 1. The loader thread takes them in time order. It applies those that change the machine, and notes for each
 *    sample which address space and thread name it had.
 * 2. Other threads parse and unwind the samples, a batch each. They only read the machine, and add drafts.
 *    The loader thread joins in when it is ahead of them.
 * 3. The loader thread takes the batches back in order, and finishes each record: it adds to the profile.
 *
 * How far the first stage is ahead of the last depends on the threads, and must never show in the profile. So
 * before it changes anything else that the later stages read, the loader thread lets them catch up.
 */
#pragma once

#include "import/perf/recording.h"

/* The last stage of a record that is no sample. */
typedef bool finish_record(struct recording *recording, const struct record *record, uint64_t time,
                           GError **error);

struct pipeline *pipeline_new(struct recording *recording, finish_record *finish_other);
void pipeline_free(struct pipeline *pipeline);

/* A record's bytes must stay in place until it is finished. These report the first failure of any earlier
 * record; after one, records are dropped. */
bool pipeline_add_sample(struct recording *recording, const struct record *record, GError **error);
bool pipeline_add_other(struct recording *recording, const uint8_t *bytes, uint64_t time, GError **error);

/* Finishes all records. A failure is reported later. */
void pipeline_catch_up(struct recording *recording);
/* The same, and reports it. */
bool pipeline_flush(struct recording *recording, GError **error);

/* How many of the latest records are not finished. */
size_t pipeline_backlog(const struct recording *recording);
/* The lowest address of one of those, or UINTPTR_MAX. */
uintptr_t pipeline_lowest_address(const struct recording *recording);

/* Gives the space a stamp, if a change has taken it. */
void pipeline_stamp(struct recording *recording, struct address_space *space);
/* For when addresses mean other code, though no address space has changed. */
void pipeline_forget_addresses(struct recording *recording);
