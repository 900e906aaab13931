/* The grammar of single lines of `perf script` text. Every field is optional there, and a thread's name can
 * look like any of them, so a header is read outwards from its time, or else from its event. Any thread. */
#pragma once

#include "profile/samples.h"

enum { LONGEST_COMM = 16 };

struct span {
    const char *text; /* NULL when the field is absent */
    size_t length;
};

/* comm [pid/]tid [cpu] time: period event: payload address symbol (module) */
struct script_header {
    struct span comm;
    int32_t pid; /* these three may be UNKNOWN_NUMBER */
    int32_t tid;
    int32_t cpu;
    bool has_time;
    uint64_t time;
    bool has_period;
    uint64_t period;
    struct span event;
    const char *frame; /* where the sample's own frame starts, or NULL */
    bool is_sample;    /* not a PERF_RECORD_ line */
};

#define SCRIPT_EMPTY_HEADER                                                                                  \
    ((struct script_header){                                                                                 \
        .pid = UNKNOWN_NUMBER, .tid = UNKNOWN_NUMBER, .cpu = UNKNOWN_NUMBER, .is_sample = true})

/* address symbol+offset (module) */
struct script_frame {
    uint64_t address;
    struct span symbol;
    struct span module;
    bool inlined;
};

/* file:line, indented by two spaces under its frame */
struct script_source {
    struct span file;
    uint32_t line;
    bool inlined;
};

/* False when the line has no field but a name. */
bool script_parse_header(const char *line, struct script_header *header);
bool script_parse_frame(const char *line, struct script_frame *frame);
bool script_parse_source(const char *line, struct script_source *source);

/* How much of the rest of a header line is its frame, and not the fields that perf prints after that. */
size_t script_frame_length(const char *frame);
/* Whether the line has only such fields, as after a call chain, or source text. */
bool script_line_is_extra(const char *line);

/* Whether the line could only be from perf script. */
bool script_line_is_evident(const char *line);
