#include "comparison/mixed_builds.h"

BEGIN_INTERNED_KEY
struct build_key {
    const char *name;
    uint64_t id_hash;
};
END_INTERNED_KEY

/* Each saved profile has modules of its own, so one build can have several. */
struct build {
    struct build_key key;
    uint64_t inputs;
};

static void list_builds(struct tuple_table *builds, const struct snapshot *snapshot,
                        const struct compared_module *modules, enum side side)
{
    uint64_t of_side = 0;
    for (uint32_t i = 0; i < snapshot->summary.inputs->len; i++)
        of_side |= (uint64_t)(summary_input(&snapshot->summary, i)->side == side) << i % 64;
    for (module_id id = {0}; id.index < snapshot->module_count; id.index++) {
        const struct code_source *module = profile_module(snapshot->profile, id);
        /* A pprof mapping that brings its own names has no file to look for, but it is a build too. */
        const bool is_program = module->kind == CODE_FILE || module->kind == CODE_NONE;
        if (!(modules[id.index].inputs & of_side) || !is_program || !module->build_id.size)
            continue;
        const struct build_key key = {module->name, build_id_hash(&module->build_id)};
        struct build *build = tuple_table_at(builds, tuple_table_intern(builds, &key, NULL));
        build->inputs |= modules[id.index].inputs & of_side;
    }
}

/* Functions are added up by name, and lines by number. Namesakes that ran in one recording are two programs,
 * and not two builds of one. */
static void note_mixed_builds(const struct snapshot *snapshot, const struct compared_module *modules,
                              enum side side, struct notes *notes)
{
    struct tuple_table builds;
    tuple_table_init(&builds, sizeof(struct build_key), sizeof(struct build));
    list_builds(&builds, snapshot, modules, side);
    g_autoptr(GHashTable) first_of_name = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < tuple_table_count(&builds); i++) {
        struct build *build = tuple_table_at(&builds, i);
        const struct build *first = g_hash_table_lookup(first_of_name, build->key.name);
        if (!first) {
            g_hash_table_insert(first_of_name, (void *)build->key.name, build);
        } else if (!(first->inputs & build->inputs)) {
            notes_add(
                notes, "mixed-builds",
                "Profiles of different builds of %s are added up, so a line may have the cost of another. "
                "To compare two builds, give each its own side, with --base or --vs.",
                build->key.name);
            break;
        }
    }
    tuple_table_deinit(&builds);
}

void mixed_builds_note(const struct snapshot *snapshot, const struct compared_module *modules,
                       struct notes *notes)
{
    note_mixed_builds(snapshot, modules, SIDE_BASE, notes);
    if (!notes_find(notes, "mixed-builds"))
        note_mixed_builds(snapshot, modules, SIDE_NEW, notes);
}
