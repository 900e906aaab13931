/* Holds open the code files and JIT maps of the processes that are being recorded. An open file outlasts its
 * name, its process and its container, and costs the recorded program nothing, as a copy would. Meanwhile
 * links in the folder of kept copies lead to these files. The supervisor's process. */
#pragma once

#include "base/build_id.h"

#include <glib.h>
#include <sys/stat.h>

struct held_file {
    int descriptor;
    struct stat status; /* when it was opened */
    uint64_t inode;     /* as the mapping has it */
    char *path;         /* as the process knew it */
    struct build_id build_id;
};

struct held_files {
    const char *recording_id;
    GHashTable *files;     /* struct held_file, by device and inode */
    GHashTable *jit_files; /* the descriptors of JIT maps and dumps, by their paths among the kept copies */
    GHashTable *roots;     /* descriptors of the root folders of containers */
    GHashTable *processes;
    GPtrArray *links;
    unsigned descriptor_count;
};

void held_files_init(struct held_files *held, const char *recording_id);
/* Removes the links. The descriptors stay open, as the process is about to end. */
void held_files_deinit(struct held_files *held);

/* Takes hold of what these processes have mapped by now, and of the JIT maps of those that have ended. With
 * `holds_roots`, a container's other files stay within reach too. */
void held_files_update(struct held_files *held, const GArray *pids, bool holds_roots);

/* Opens a regular file, and never a device or a pipe that has taken its place. -1 if it cannot. */
int open_regular_file(const char *path, struct stat *status);
struct build_id build_id_of_descriptor(int descriptor);
