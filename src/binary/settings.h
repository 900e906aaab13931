/* Where to look for files, and how to read them. The command line owns it; it does not change once a
 * binary refers to it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct binary_settings {
    const char *symfs;              /* or NULL, as are all below */
    const char *const *debug_dirs;  /* NULL-terminated */
    const char *const *source_maps; /* "OLD=NEW", NULL-terminated */
    const char *kallsyms;
    const char *vmlinux;
    const char *addr2line; /* "libdw", "libbfd" or a program; NULL chooses for each file */
    bool keep_mangled;
    bool trust_binaries; /* use a file without a build id although it has changed since it ran */

    /* Called on the downloading thread with a line for the user, and with NULL when it is over. */
    void (*report_download)(void *listener, const char *progress);
    void *listener;
    /* A binary does without what debuginfod has still to send, and its set replaces it when that is here. */
    bool downloads_in_background;
    struct download_queue *download_queue; /* the binary set fills in these two */
    uint32_t download_requester;
};
