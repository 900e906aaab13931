/* What a sample's context says about its stack and its thread. Any thread. */
#pragma once

/* Why a stack hangs under [truncated]. */
enum truncation {
    TRUNCATION_UNKNOWN,      /* the stack is whole, or the input does not say why it is not */
    TRUNCATION_CHAIN_LIMIT,  /* the kernel stopped the call chain at its limit */
    TRUNCATION_BROKEN_CHAIN, /* the kernel followed something that was no frame pointer */
    TRUNCATION_LOST_CHAIN,   /* the user half was deferred, and never came */
    TRUNCATION_LBR_FULL,     /* the processor's stack of calls had no more room */
    TRUNCATION_DUMP_SIZE,    /* the stack goes on beyond its dump */
    TRUNCATION_SHORT_DUMP,   /* the kernel could not copy the stack */
    TRUNCATION_NO_BINARY,    /* the file that has the unwind table is missing */
    TRUNCATION_NO_CFI,       /* the code has neither an unwind table nor a frame pointer */
    TRUNCATION_BAD_CFI,      /* the unwind table led to no caller */
    TRUNCATION_OTHER_STACK,  /* the callers are on a stack that was not dumped */
    TRUNCATION_32_BIT,
    TRUNCATION_ARCHITECTURE,
    TRUNCATION_COUNT,
};

/* What a thread did during a sample of wall-time or of an event like it. */
enum thread_state {
    STATE_NONE, /* in the samples of other events */
    STATE_RUNNING,
    STATE_LOST, /* the records that would tell were lost */
    STATE_WAITING_CPU,
    STATE_WAITING_SLEEP,
    STATE_WAITING_LOCK,
    STATE_WAITING_DISK,
    STATE_WAITING_NETWORK,
    STATE_WAITING_CHILD,
    STATE_WAITING_PIPE,
    STATE_WAITING_POLL,
    STATE_WAITING_TERMINAL,
    STATE_WAITING_SIGNAL,
    STATE_WAITING_UNKNOWN,
    STATE_COUNT,
};

/* The name of a wait's last frame is this, the state's name and "]". */
#define WAITING_FRAME_PREFIX "[waiting: "

static inline const char *thread_state_name(enum thread_state state)
{
    static const char *const names[STATE_COUNT] = {"",     "running",  "lost",    "cpu",    "sleep",
                                                   "lock", "disk",     "network", "child",  "pipe",
                                                   "poll", "terminal", "signal",  "unknown"};
    return names[state];
}
