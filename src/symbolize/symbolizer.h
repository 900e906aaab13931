/* Gives frames their functions. Symbol tables are read on workers; until then a module's frames share a
 * placeholder. A frame whose symbol is ambiguous goes by that until a worker has its label. Analysis thread.
 */
#pragma once

#include "analysis/symbols/frame_symbols.h"
#include "base/containers/key_map.h"
#include "base/threads/worker_pool.h"
#include "binary/binary_set.h"
#include "symbolize/named_functions.h"

struct symbolizer {
    struct frame_symbols *symbols;
    struct binary_set *binaries;
    struct worker_pool *workers;
    struct named_functions functions;
    struct column modules;   /* struct named_module, by module */
    struct key_map callees;  /* from an inferred frame to a frame of the function that it led to */
    GArray *unlabelled;      /* frames that have a provisional function, as their symbols are ambiguous */
    uint32_t tables_awaited; /* jobs that read symbols, or the DWARF for such frames */
    uint32_t revision;       /* of the binary set, when all of its changes had been taken up */
    uint32_t rename_count;   /* how often a replaced binary has named its frames again */
};

void symbolizer_init(struct symbolizer *symbolizer, struct frame_symbols *symbols,
                     struct binary_set *binaries, struct worker_pool *workers, bool keep_mangled);
void symbolizer_deinit(struct symbolizer *symbolizer);

void symbolizer_name_up_to(struct symbolizer *symbolizer, uint32_t frame_count);
/* Takes up the binaries that were replaced and the JIT maps that changed, and names their frames again. */
void symbolizer_refresh(struct symbolizer *symbolizer);
/* Changes when the module's frames have been named again. */
uint32_t symbolizer_naming_revision(struct symbolizer *symbolizer, module_id module);
/* Names a new inferred frame, and the frames before it. Its line will be that of its call to `callee`. */
void symbolizer_name_inferred(struct symbolizer *symbolizer, frame_id frame, frame_id callee);
/* The one that names the module's frames, or NULL. */
struct binary *symbolizer_binary(struct symbolizer *symbolizer, module_id module);
bool symbolizer_has_named(struct symbolizer *symbolizer, frame_id frame);
