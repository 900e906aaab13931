/* Code that a process runs in anonymous memory. Its object stands for /tmp/perf-PID.map; where the process
 * also maps a jitdump, an address that the dump covers becomes a frame of the dump instead. Other
 * threads search the dumps' functions, so the pipeline catches up before those change. */
#pragma once

#include "import/perf/recording.h"

/* The object of a process's anonymous code. */
struct code_object *jit_object(struct recording *recording, int32_t pid);

bool jit_is_dump_path(const char *path);
/* A process announces its dump by mapping it. */
void jit_add_dump(struct recording *recording, int32_t pid, struct code_object *dump);
/* For a pid that now runs another program. */
void jit_forget_process(struct recording *recording, int32_t pid);

/* Applies what the dumps say has happened by now. */
void jit_advance(struct recording *recording);

/* Any thread. The function of a dump that is now at an address of a jit_object, or NULL. */
const struct mapping *jit_find_load(const struct recording *recording, const struct code_object *object,
                                    uint64_t address);
/* For an address that no dump covers: tells the object's binary of the mapping around it. */
void jit_add_region(struct recording *recording, const struct code_object *object,
                    struct address_space *space, uint64_t address);
