/* What /proc says about running processes. Lists of processes are arrays of pid_t. The caller frees each
 * result. Any thread. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

GArray *process_children(pid_t pid);
/* The given processes first, and then all below them, except `left_out` and those below it. */
GArray *process_descendants(const GArray *roots, pid_t left_out);
GArray *process_list_all(void);

/* A file that a process has mapped for execution. */
struct code_mapping {
    uint64_t start;
    uint64_t end;
    uint64_t device;
    uint64_t inode;
    char *path; /* may end in " (deleted)" */
};

GArray *process_code_mappings(pid_t pid);

/* When it started, in seconds since 1970; 0 if it has ended. */
time_t process_start_time(pid_t pid);

bool pids_contain(const GArray *pids, pid_t pid);
/* "12,34", for the caller to free. */
char *pids_join(const GArray *pids);
