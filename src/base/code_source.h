/* What a recording says about where a module's code came from: enough to find the same build again. */
#pragma once

#include "base/build_id.h"

/* The kind also says what a "place" in the module is. */
enum code_kind {
    CODE_NONE,              /* no file to look for; a place is an address */
    CODE_FILE,              /* an executable or a library; a place is a file offset */
    CODE_VDSO,              /* a place is an offset into the vdso */
    CODE_KERNEL,            /* a place is a run-time address */
    CODE_KERNEL_MODULE,     /* a place is a run-time address */
    CODE_JIT,               /* `path` is a perf-PID.map file; a place is a run-time address */
    CODE_KERNEL_UNREADABLE, /* kernel code with no file to look for; never given to a binary */
};

struct code_source {
    enum code_kind kind;
    const char *name; /* as shown: "libc.so.6", "[ath9k]" */
    const char *path; /* as recorded */
    struct build_id build_id;

    /* These say whether this machine's kernel symbols and vdso fit the recording. */
    const char *kernel_release; /* or NULL */
    struct build_id kernel_build_id;
    const char *reference_symbol; /* "_text", which was at reference_address; or NULL */
    uint64_t reference_address;
    uint64_t load_address; /* of a kernel module */
};
