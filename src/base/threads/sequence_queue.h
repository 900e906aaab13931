/* Interns sequences on a thread of its own, in the order given, while its owner reads on. The thread starts
 * when the first batch is full. */
#pragma once

#include "base/containers/sequence_table.h"

struct sequence_queue *sequence_queue_new(void);
void sequence_queue_free(struct sequence_queue *queue);

/* Until the next flush, the table and `*id` belong to the queue, and no other table may be named. */
void sequence_queue_add(struct sequence_queue *queue, struct sequence_table *table, const uint32_t *values,
                        uint32_t length, uint32_t *id);
void sequence_queue_flush(struct sequence_queue *queue);
