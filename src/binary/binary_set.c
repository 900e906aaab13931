#include "binary/binary_set.h"

#include "binary/files/download_queue.h"
#include "binary/jit/jit_code.h"
#include "binary/state/private_fields.h"

/* Shorter than a key takes to arrive, and still hundreds of times as long as a call of stat. */
enum { CHECK_PERIOD_MICROSECONDS = 1000 };

struct module_slot {
    struct binary *binary;
    uint32_t naming_revision;
    int64_t next_check;
};

struct binary_set {
    const struct profile *profile;
    struct binary_settings settings;
    struct binary_library *library;
    atomic_uint revision;

    pthread_mutex_t lock;
    struct column slots; /* by module */
    GPtrArray *binaries; /* all that were made */
    GPtrArray *saved_modules;
};

static struct binary *add_binary(struct binary_set *set, module_id module, const struct code_source *source)
{
    struct binary *binary = binary_new(set->library, source);
    binary->settings.download_requester = module.index;
    g_ptr_array_add(set->binaries, binary);
    return binary;
}

static void take_download(void *listener, uint32_t requester)
{
    struct binary_set *set = listener;
    pthread_mutex_lock(&set->lock);
    struct module_slot *slot = column_at(&set->slots, requester);
    const struct binary *old = slot->binary;
    slot->binary = add_binary(set, (module_id){requester}, &old->source);
    slot->binary->overwritten_path = old->overwritten_path;
    slot->naming_revision++;
    atomic_fetch_add(&set->revision, 1);
    pthread_mutex_unlock(&set->lock);
    if (set->settings.report_download)
        set->settings.report_download(set->settings.listener, NULL);
}

struct binary_set *binary_set_new(const struct profile *profile, const struct binary_settings *settings)
{
    struct binary_set *set = g_new(struct binary_set, 1);
    *set = (struct binary_set){profile, *settings, .lock = PTHREAD_MUTEX_INITIALIZER,
                               .binaries = g_ptr_array_new_with_free_func((GDestroyNotify)binary_free),
                               .saved_modules =
                                   g_ptr_array_new_with_free_func((GDestroyNotify)saved_module_free)};
    if (settings->downloads_in_background)
        set->settings.download_queue = download_queue_new(&set->settings, take_download, set);
    set->library = binary_library_new(&set->settings);
    column_init(&set->slots, sizeof(struct module_slot));
    return set;
}

void binary_set_cancel(struct binary_set *set)
{
    if (set->settings.download_queue)
        download_queue_cancel(set->settings.download_queue);
}

void binary_set_free(struct binary_set *set)
{
    if (set->settings.download_queue)
        download_queue_free(set->settings.download_queue);
    g_ptr_array_unref(set->binaries);
    g_ptr_array_unref(set->saved_modules);
    column_deinit(&set->slots);
    binary_library_free(set->library);
    g_free(set);
}

void binary_set_adopt(struct binary_set *set, struct saved_module *saved)
{
    HOLD_LOCK(&set->lock);
    g_ptr_array_add(set->saved_modules, saved);
}

struct saved_module *binary_set_saved(struct binary_set *set, module_id module)
{
    return profile_module(set->profile, module)->saved;
}

/* The mapping now shows the other build's bytes. The new binary may find a copy of the first. */
static void replace_if_overwritten(struct binary_set *set, module_id module, struct module_slot *slot)
{
    const int64_t now = g_get_monotonic_time();
    if (now < slot->next_check)
        return;
    slot->next_check = now + CHECK_PERIOD_MICROSECONDS;
    const struct elf_file *changed = binary_overwritten_file(slot->binary);
    if (!changed)
        return;
    struct code_source source = slot->binary->source;
    if (source.kind == CODE_FILE && !source.build_id.size)
        source.build_id = slot->binary->files.elf->build_id;
    slot->binary = add_binary(set, module, &source);
    slot->binary->overwritten_path = changed->path;
    atomic_fetch_add(&set->revision, 1);
}

struct binary *binary_set_get(struct binary_set *set, module_id module)
{
    const struct code_source *source = profile_module(set->profile, module);
    if (source->kind == CODE_NONE || source->kind == CODE_KERNEL_UNREADABLE)
        return NULL;
    HOLD_LOCK(&set->lock);
    struct module_slot *slot = column_reach(&set->slots, module.index);
    if (slot->binary)
        replace_if_overwritten(set, module, slot);
    else
        slot->binary = add_binary(set, module, source);
    return slot->binary;
}

struct binary *binary_set_await(struct binary_set *set, module_id module)
{
    struct binary *binary = binary_set_get(set, module);
    if (!binary || !set->settings.download_queue || binary->source.kind != CODE_FILE)
        return binary;
    const struct elf_file *file = binary_files(binary)->elf;
    if (file && !file->debug_only)
        return binary;
    download_queue_await(set->settings.download_queue, DOWNLOAD_EXECUTABLE, &binary->source.build_id);
    return binary_set_get(set, module);
}

/* False past the last module. */
static bool binary_of_slot(struct binary_set *set, uint32_t index, struct binary **binary)
{
    HOLD_LOCK(&set->lock);
    if (index >= set->slots.count)
        return false;
    struct module_slot *slot = column_at(&set->slots, index);
    if (slot->binary)
        replace_if_overwritten(set, (module_id){index}, slot);
    *binary = slot->binary;
    return true;
}

void binary_set_refresh(struct binary_set *set)
{
    struct binary *binary;
    for (uint32_t i = 0; binary_of_slot(set, i, &binary); i++) {
        if (!binary || !binary_refresh_jit(binary))
            continue;
        HOLD_LOCK(&set->lock);
        ((struct module_slot *)column_at(&set->slots, i))->naming_revision++;
        atomic_fetch_add(&set->revision, 1);
    }
}

uint32_t binary_set_revision(struct binary_set *set)
{
    return atomic_load(&set->revision);
}

uint32_t binary_set_naming_revision(struct binary_set *set, module_id module)
{
    HOLD_LOCK(&set->lock);
    return ((const struct module_slot *)column_reach(&set->slots, module.index))->naming_revision;
}
