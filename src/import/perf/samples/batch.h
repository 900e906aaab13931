/* Records that go through the pipeline together, with the address spaces as each sample saw them. The loader
 * thread fills a batch, any one thread drafts its stacks, and the loader thread takes it back. */
#pragma once

#include "import/perf/samples/stack.h"

enum { BATCH_RECORDS = 2048, BATCH_SPACES = 255, RECENT_SPACES = 64 };

struct batched_record {
    const uint8_t *bytes;
    const struct attribute *attribute; /* of a sample that can be read; else NULL */
    union {
        const char *comm; /* of a sample's thread */
        uint64_t time;    /* of another record */
    };
    const char *data_mapping; /* at a sample's data address, or NULL */
    uint32_t longest_chain;
    uint8_t space;
    bool is_sample;
    bool has_labels;
};

enum draft_state {
    DRAFT_UNREADABLE,
    DRAFT_LACKS_MODULE,
    DRAFT_DONE,
    DRAFT_SETTLED, /* its frames are known, and it needs nothing more to be added */
};

/* What most samples need of their record, so that it is not read again. */
struct drafted_sample {
    uint64_t time;
    uint64_t period;
    int32_t pid;
    int32_t tid;
    int32_t cpu;
    enum draft_state state;
    struct stack_shape shape;
};

struct batch {
    uint32_t count;
    size_t size;      /* of the records, in bytes */
    uintptr_t lowest; /* of their addresses */
    struct batched_record records[BATCH_RECORDS];

    struct settled_drafts settled;
    struct address_space kernel_space;
    uint32_t space_count;
    struct address_space spaces[BATCH_SPACES];
    uint8_t recent_spaces[RECENT_SPACES]; /* by stamp; a guess */

    /* The results of drafting. */
    struct drafted_sample samples[BATCH_RECORDS];
    frame_id *drafts; /* of those that are done or settled, end to end */
    frame_id *frames; /* at the same places; only those of settled samples are of use */
    size_t draft_capacity;
};

/* Zero-initialize it. */
void batch_deinit(struct batch *batch);
void batch_clear(struct batch *batch);

/* The number of the batch's copy of a space, which must have a stamp. */
uint8_t batch_keep_space(struct batch *batch, const struct address_space *space);

void batch_draft(struct batch *batch, struct recording *recording, struct stack_tools *tools);

/* Reads a sample whose event is known. False if it is damaged. */
bool batched_record_parse(const struct batched_record *record, bool swap, struct raw_sample *raw,
                          enum cpu_mode *mode);

/* Whether adding the sample takes more of its record than drafting keeps. Waits do too. */
static inline bool batched_record_has_extras(const struct batched_record *record)
{
    return record->attribute->sample_fields & (SAMPLE_READ | SAMPLE_BRANCH_STACK) || record->has_labels;
}
