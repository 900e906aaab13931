/* The file that names one process's JIT code, a perf-PID.map or a jitdump, found and followed as it appears
 * and grows. Any thread. */
#pragma once

#include "base/mapped_file.h"
#include "binary/addr2line.h"
#include "binary/files/search_miss.h"
#include "binary/jit/jit_dump.h"
#include "binary/jit/jit_map.h"
#include "binary/state/name_pool.h"

struct jit_file {
    const struct binary_settings *settings;
    const struct code_source *source;
    struct name_pool *names;
    struct jit_map *map; /* one of these two */
    struct jit_dump *dump;

    pthread_mutex_t lock;       /* for the rest */
    const char *path;           /* that was last read, or NULL */
    struct stat status;         /* of that file, then */
    struct mapped_file mapping; /* of a dump, which reads code from it */
    bool is_damaged;
    GHashTable *levels; /* the struct source_level that have been handed out */
};

/* Reads what there is. The arguments outlive it. */
struct jit_file *jit_file_new(const struct binary_settings *settings, const struct code_source *source,
                              struct name_pool *names);
/* Takes NULL too. */
void jit_file_free(struct jit_file *file);

/* Reads what is new. Returns whether an address may now have another name. */
bool jit_file_refresh(struct jit_file *file);

struct binary_status jit_file_status(struct jit_file *file);
/* 0 if there is no file. */
time_t jit_file_modification_time(struct jit_file *file);
bool jit_file_find(struct jit_file *file, uint64_t address, struct symbol *symbol);
/* From the dump's lines, or else from the file and line in the function's name. */
struct source_location jit_file_locate(struct jit_file *file, uint64_t address);
