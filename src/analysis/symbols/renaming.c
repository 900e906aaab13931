#include "analysis/symbols/renaming.h"

void frame_symbols_forget_levels(struct frame_symbols *symbols, frame_id frame)
{
    struct frame_sites *sites = &symbols->sites_of_frame[frame.index];
    if (sites->state != DETAIL_KNOWN)
        return;
    sites->count = 1;
    sites->state = DETAIL_UNASKED;
    symbols->detailed_count--;
    symbols->detail_version++;
}

void frame_symbols_rename_function(struct frame_symbols *symbols, function_id id, const char *signature,
                                   const char *module)
{
    struct function *function = tuple_table_at(&symbols->functions, id.index);
    if (function->identity.signature == signature && function->identity.module == module)
        return;
    if (function->identity.signature != signature)
        function->name = signature;
    function->identity.signature = signature;
    function->identity.module = module;
    symbols->naming_version++;
}
