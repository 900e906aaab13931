/* What a recording says about where a module's code came from: enough to find the same build again. */
#pragma once

#include "base/build_id.h"
#include "base/containers/interned_key.h"

/* The kind also says what a "place" in the module is. */
enum code_kind {
    CODE_NONE,              /* no file to look for; a place is an address */
    CODE_FILE,              /* an executable or a library; a place is a file offset */
    CODE_VDSO,              /* a place is an offset into the vdso */
    CODE_KERNEL,            /* a place is a run-time address */
    CODE_KERNEL_MODULE,     /* a place is a run-time address */
    CODE_JIT,               /* `path` is a perf-PID.map file; a place is a run-time address */
    CODE_JIT_DUMP,          /* `path` is a jit-PID.dump file; jit_dump.h says what a place is */
    CODE_KERNEL_UNREADABLE, /* kernel code with no file to look for; never given to a binary */
};

BEGIN_INTERNED_KEY
/* Which file was mapped, as the kernel knew it. All zero where the recording does not say. */
struct file_identity {
    uint64_t device; /* as from makedev */
    uint64_t inode;
    uint32_t generation; /* tells apart files that had one inode number in turn; 0 when not known */
    uint32_t is_deleted; /* it had been unlinked or replaced when the mapping was recorded */
};
END_INTERNED_KEY

/* Where and when a recording was made. Whatever is not known is zero or NULL. */
struct recording_origin {
    const char *id; /* `record` and `top` keep copies of files under it */
    const char *host;
    const char *kallsyms; /* the path of the copy that `perf record --kcore` made */
    /* In nanoseconds since 1970, from the times of the recording's own file. */
    int64_t started; /* not known for a copy */
    int64_t ended;   /* for a copy, later than the true end */
};

BEGIN_INTERNED_KEY
struct code_source {
    enum code_kind kind;
    uint32_t owner;   /* keeps apart modules that only look the same; profile_add_module sets it */
    const char *name; /* as shown: "libc.so.6", "[ath9k]" */
    const char *path; /* as recorded */
    uint64_t places_are_relative; /* a place is an address less that of the file's first segment */
    struct build_id build_id;
    struct file_identity file; /* only where there is no build id */

    /* These say whether this machine's kernel symbols and vdso fit the recording. */
    const char *kernel_release; /* or NULL */
    struct build_id kernel_build_id;
    const char *reference_symbol; /* "_text", which was at reference_address; or NULL */
    uint64_t reference_address;
    uint64_t kernel_end;   /* of the kernel's own mapping, or 0 */
    uint64_t load_address; /* of a kernel module */

    struct saved_module *saved; /* what a saved profile holds of it, in place of any file; or NULL */

    /* The rest helps to find and verify the file, and does not tell modules apart. */
    struct recording_origin recording;
    uint64_t mapping_start; /* of one mapping in the process `pid` */
    uint64_t mapping_end;
    int32_t pid;       /* of a process that ran the code, or 0 */
    int32_t first_pid; /* of the first that mapped it, which may have outlived that one */
};
END_INTERNED_KEY
