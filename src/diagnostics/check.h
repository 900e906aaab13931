/* A check looks for one kind of fault in a snapshot, and adds a note if it touches enough samples. A new one
 * is a file, a declaration here and a row in diagnostics.c. Checks run on a worker, one after another, and
 * may read files. */
#pragma once

#include "binary/binary_set.h"
#include "diagnostics/notes.h"
#include "diagnostics/sample_counts.h"

/* A fault that touches a smaller share of the samples is not worth a note. */
#define LEAST_NOTED_SHARE 0.01

/* What binary_check_build said of a frame. */
struct build_finding {
    uint8_t asked; /* enum code_fault */
    uint8_t faults;
};

struct check_input {
    const struct snapshot *snapshot;
    const struct sample_counts *counts;
    struct binary_set *binaries;
    GArray *build_findings; /* struct build_finding, by frame; kept from one snapshot to the next */
};

void check_inputs(const struct check_input *input, struct notes *notes);
void check_truncation(const struct check_input *input, struct notes *notes);
void check_files(const struct check_input *input, struct notes *notes);
void check_jit_code(const struct check_input *input, struct notes *notes);
void check_goroutines(const struct check_input *input, struct notes *notes);
void check_builds(const struct check_input *input, struct notes *notes);
