/* What a compiler's description of itself, DW_AT_producer, says about optimization. Any thread. */
#pragma once

enum optimization {
    OPTIMIZATION_NOT_TOLD,
    OPTIMIZATION_ON, /* also for an assembler, which has none to turn on */
    OPTIMIZATION_OFF,
};

enum optimization producer_optimization(const char *producer);
