/* Turns the registers and the stack dump of a `--call-graph dwarf` sample into frames. An unwinder is used by
 * one thread at a time. It remembers a rule for every frame that it or its siblings have seen. */
#pragma once

#include "base/architecture.h"
#include "binary/binary.h"
#include "profile/ids.h"
#include "profile/sample_states.h"

struct unwinder;

/* How the unwinder sees the sampled process. */
struct unwind_process {
    void *data;
    /* The frame for a run-time address, or false where no code can be. Frame ids are dense, and one id
     * always stands for the same code. */
    bool (*find_frame)(void *data, uint64_t address, frame_id *frame);
    /* The frame's binary, or NULL, and its place there. Called about once for each distinct frame. */
    struct binary *(*find_binary)(void *data, frame_id frame, uint64_t *place);
    /* Where it is the same, so is the frame of each address. 0 promises nothing, which is slower. */
    uint32_t stamp;
};

struct unwind_sample {
    enum architecture architecture;
    bool swap;                /* registers and stack are of the other endianness */
    uint64_t register_mask;   /* the event's sample_regs_user */
    const uint8_t *registers; /* 8 bytes, not aligned, for each bit of the mask */
    const uint8_t *stack;     /* from the stack pointer up */
    size_t stack_size;
    bool stack_is_full; /* the dump is as large as was asked for, so the stack may go on beyond it */
};

struct unwind_result {
    uint32_t depth;
    bool truncated; /* it did not reach the start of the thread */
    enum truncation cause;
};

struct unwinder *unwinder_new(void);
/* For another thread. Siblings share their rules, so none is freed while another is in use. */
struct unwinder *unwinder_new_sibling(const struct unwinder *unwinder);
void unwinder_free(struct unwinder *unwinder);

/* Writes frames leaf first. A caller's frame is that of its return address less one, except where a signal
 * interrupted it. The depth is 0 when the sample lacks the registers or is of another architecture. */
struct unwind_result unwinder_walk(struct unwinder *unwinder, const struct unwind_process *process,
                                   const struct unwind_sample *sample, frame_id *frames, uint32_t capacity);

/* On AArch64 a function that has not yet made a frame record is missing its caller in a chain of frame
 * pointers. This finds that caller, if the code at `leaf` shows that `link_register` still returns to it. */
bool unwinder_find_linked_caller(struct unwinder *unwinder, const struct unwind_process *process,
                                 frame_id leaf, uint64_t link_register, frame_id *caller);
