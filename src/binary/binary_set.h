/* The binary of each module of one profile, made on first request. Any thread.
 *
 * A binary reads its files once. So when a download arrives for it, or its file is overwritten, the set puts
 * a new binary in its place. The old one stays valid as long as the set.
 */
#pragma once

#include "binary/binary.h"
#include "profile/profile.h"

struct binary_set;

struct binary_set *binary_set_new(const struct profile *profile, const struct binary_settings *settings);
/* Gives up all downloads in the background, so that no thread waits for one. */
void binary_set_cancel(struct binary_set *set);
void binary_set_free(struct binary_set *set);

/* The set frees the module when it ends. */
void binary_set_adopt(struct binary_set *set, struct saved_module *saved);
/* What a saved profile holds of the module, or NULL. */
struct saved_module *binary_set_saved(struct binary_set *set, module_id module);

/* NULL for a module that has no file to look for. Reads no file. */
struct binary *binary_set_get(struct binary_set *set, module_id module);
/* The same, but waits if the module's code is being downloaded. For unwinding, which cannot be done later. */
struct binary *binary_set_await(struct binary_set *set, module_id module);

/* Reads what JIT compilers have added to their maps, and looks for files that were overwritten. */
void binary_set_refresh(struct binary_set *set);

/* Changes whenever a binary is replaced or a JIT map changes. */
uint32_t binary_set_revision(struct binary_set *set);
/* Changes when the module's frames are to be named again. The names of an overwritten file stay right. */
uint32_t binary_set_naming_revision(struct binary_set *set, module_id module);
