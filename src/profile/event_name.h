/* What an event's name, as perf spells it, says about what it counts. Any thread. */
#pragma once

#include <stdbool.h>

/* The name without what only says how the event was sampled, such as its precision and its frequency, so that
 * cpu-clock:ppp and cpu-clock/freq=999/ are both cpu-clock. The caller frees it. */
char *event_name_without_sampling(const char *name);

/* cpu-clock or task-clock, in any spelling. */
bool event_name_is_clock(const char *name);
/* As cycles:u does. */
bool event_name_skips_kernel(const char *name);
