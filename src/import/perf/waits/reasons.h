/* Tells why a thread waits, from the functions on its stack when it left the CPU. Loader thread. */
#pragma once

#include "import/import.h"

/* Zero-initialize it. */
struct wait_reasons {
    GByteArray *of_frame; /* one more than the state that each frame shows; 0 until it has been looked up */
};

void wait_reasons_deinit(struct wait_reasons *reasons);

/* The frames go leaf first. Reads the symbols of their modules. */
enum thread_state wait_reasons_find(struct wait_reasons *reasons, const struct importer *importer,
                                    const struct sequence *stack);

/* pthread_join waits on a futex too, which only the C library's frames tell from a lock. */
enum lock_use { LOCK_USE_UNKNOWN, LOCK_USE_JOIN, LOCK_USE_OTHER };

enum lock_use wait_reasons_find_lock_use(const struct importer *importer, const struct sequence *stack);
