/* Tries the candidates for one file in turn, until one is of the right build and has what is wanted. For the
 * files that know where to look. Any thread. */
#pragma once

#include "binary/elf/elf_file.h"
#include "binary/files/debuginfod.h"
#include "binary/files/search_miss.h"

#define SYSTEM_DEBUG_DIR "/usr/lib/debug"

enum wanted_content { WANT_CODE, WANT_DEBUG_INFO, WANT_ANYTHING };

struct search {
    const struct binary_settings *settings;
    enum wanted_content wanted;
    struct build_id build_id;
    const uint32_t *checksum; /* from a debug link; it decides where a build id cannot */
    const char *process_root; /* "/proc/PID/root" of a process that mapped the module, or NULL */
    struct search_miss *miss;
    struct elf_file *found;
    struct elf_file *second_best; /* the right build, but damaged or with symbols and no DWARF */
};

/* Each of these does nothing once a file is found. They take over `path`, which may be NULL. */
void search_try(struct search *search, char *path);
/* For the path that the user expects to work, so the reason why it does not is kept. */
void search_try_named(struct search *search, char *path);
/* For a mere guess, about which nothing is reported. */
void search_try_quietly(struct search *search, char *path);

void search_try_build_id_links(struct search *search, const char *suffix);
void search_try_perf_cache(struct search *search, const char *leaf);
void search_try_kept(struct search *search, const char *suffix);
void search_try_debug_dirs(struct search *search, const char *name);
void search_try_download(struct search *search, enum download_kind kind, const char *name);

bool search_is_same_build(const struct search *search, const struct elf_file *file);
/* The folders that debug files are installed under. */
GPtrArray *search_debug_roots(const struct search *search);
/* The best file, or NULL. */
struct elf_file *search_finish(const struct search *search);

/* Where the recorded path leads on this machine. The caller frees it, as with the next. */
char *search_recorded_path(const struct binary_settings *settings, const char *path);
/* `leaf` in the folder that perf's build-id cache has for `id`. With NULL, the folder itself. */
char *search_cache_path(const struct build_id *id, const char *leaf);
