/* The constants of the .grove format, which docs/saved.md specifies. Files of every earlier version must stay
 * readable, so none of these ever changes its meaning. */
#pragma once

#include <string.h>

#define GROVE_MAGIC "\x89GROVE\r\n"
#define GROVE_SUFFIX ".grove"
/* The reader adds this fact from the header. */
#define SAVED_BY_FACT "saved by"

enum {
    GROVE_VERSION = 1,
    GROVE_MAGIC_SIZE = 8,
    GROVE_WRITER_SIZE = 32,
    GROVE_HEADER_SIZE = GROVE_MAGIC_SIZE + 4 + GROVE_WRITER_SIZE + 4,
    GROVE_TAG_SIZE = 4,
    SECTION_HEADER_SIZE = GROVE_TAG_SIZE + 3 * 4,
};

/* These keep a small file from asking for much memory. */
enum {
    MOST_SECTION_BYTES = 1 << 30,
    MOST_SECTION_RATIO = 256,  /* of a section's size to its packed size */
    MOST_STACKS_RATIO = 16,    /* the same for a section of stacks, whose bytes each stand for many frames */
    MOST_FRAMES_PER_BYTE = 64, /* of a section of stacks */
    MOST_TEXT_BYTES = 1 << 28, /* of one source file */
    MOST_TEXT_LINES = 4000000,
    MOST_REMARKS = 1024,        /* facts of one input, and as many faults */
    MOST_EVENT_BYTES = 1 << 26, /* the size of the section of events, times the number of inputs */
};

#define TAG_EVENTS "EVNT"
#define TAG_TEXT "TEXT"
#define TAG_NAMES "NAME"
#define TAG_CODE "CODE"
#define TAG_MODULE "MODL"
#define TAG_FRAMES "FRAM"
#define TAG_STACKS "STCK"
#define TAG_HISTORIES "HIST"
#define TAG_LABELS "LABL"
#define TAG_CONTEXTS "CTXT"
#define TAG_INPUT "INPT"
#define TAG_SAMPLES "SMPL"
#define TAG_END "DONE"

static inline size_t most_ratio_of(const char *tag)
{
    return strcmp(tag, TAG_STACKS) == 0 ? MOST_STACKS_RATIO : MOST_SECTION_RATIO;
}

enum saved_event_flag {
    SAVED_EVENT_DERIVED = 1 << 0,
    SAVED_EVENT_PRESUMMED = 1 << 1,
    SAVED_EVENT_HAS_BRANCHES = 1 << 2,
    SAVED_EVENT_HAS_CALLERS = 1 << 3,
};

enum saved_name_flag { SAVED_NAME_LITERAL = 1 << 0 };

/* Beside the bits of enum code_fault. */
enum { SAVED_AMBIGUOUS_JIT_NAME = 1 << 3 };

enum saved_frame_kind {
    SAVED_FRAME_RECORDED,
    SAVED_FRAME_INFERRED, /* one more for each further value of enum inferred_place */
    SAVED_FRAME_KINDS = SAVED_FRAME_INFERRED + 3,
};

/* Each field of the samples is in a run of its own, where it packs best. */
enum sample_field { FIELD_CONTEXT, FIELD_STACK, FIELD_TIME, FIELD_WEIGHT, SAMPLE_FIELDS };
