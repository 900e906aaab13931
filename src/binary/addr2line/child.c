/* Nothing marks the end of an answer with inline frames, so each question is followed by one for an address
 * that no file has. With -a both programs repeat the address before its answer: GNU's padded and cut to the
 * file's address size, LLVM's as it was asked. */
#include "binary/addr2line/back_end.h"
#include "binary/addr2line/child_process.h"

#include <inttypes.h>

enum { MAX_LEVELS_READ = 16 * MAX_INLINE_LEVELS };

struct child_back_end {
    struct back_end base;
    char *program;
    char *path;
    struct name_pool *names;
    int patience_ms;
    pthread_mutex_t lock;
    struct child_process process;
    GList recent_link; /* its data is NULL while it is not among the recent */
};

/* The back ends that may have a child, the last used first. One list, as descriptors are the process's. */
static GQueue recent = G_QUEUE_INIT;
static pthread_mutex_t recent_lock = PTHREAD_MUTEX_INITIALIZER;

static void leave_recent(struct child_back_end *self)
{
    if (g_steal_pointer(&self->recent_link.data))
        g_queue_unlink(&recent, &self->recent_link);
}

/* Stops the children that have waited longest, but none that is being asked. */
static void make_room_for(struct child_back_end *self)
{
    HOLD_LOCK(&recent_lock);
    leave_recent(self);
    for (GList *link = recent.tail; link && recent.length >= MAX_LIVE_CHILDREN;) {
        struct child_back_end *other = link->data;
        link = link->prev;
        if (pthread_mutex_trylock(&other->lock) != 0)
            continue;
        child_process_stop(&other->process);
        leave_recent(other);
        pthread_mutex_unlock(&other->lock);
    }
    self->recent_link.data = self;
    g_queue_push_head_link(&recent, &self->recent_link);
}

static bool parse_address(const char *line, uint64_t *address)
{
    return line && g_str_has_prefix(line, "0x") &&
           g_ascii_string_to_unsigned(line + 2, 16, 0, UINT64_MAX, address, NULL);
}

static bool is_sentinel(const char *line)
{
    uint64_t address;
    return parse_address(line, &address) && (address == UINT64_MAX || address == UINT32_MAX);
}

static const char *known_name(struct child_back_end *self, const char *text)
{
    return *text && strcmp(text, "??") != 0 ? name_pool_add(self->names, text) : NULL;
}

/* "FILE:LINE", with "?" for what is not known and perhaps " (discriminator N)" after it. */
static bool parse_position(struct child_back_end *self, char *text, struct source_level *level)
{
    char *remark = text ? strstr(text, " (discriminator ") : NULL;
    if (remark)
        *remark = '\0';
    char *colon = text ? strrchr(text, ':') : NULL;
    guint64 line = 0;
    if (!colon ||
        (strcmp(colon, ":?") != 0 && !g_ascii_string_to_unsigned(colon + 1, 10, 0, UINT32_MAX, &line, NULL)))
        return false;
    *colon = '\0';
    level->file = line ? known_name(self, text) : NULL;
    level->line = (uint32_t)line;
    return true;
}

static bool read_levels(struct child_back_end *self, gint64 deadline, struct level_list *list)
{
    for (int i = 0; i < MAX_LEVELS_READ; i++) {
        const char *function = child_process_read_line(&self->process, deadline);
        if (!function)
            return false;
        const bool is_last = is_sentinel(function);
        if (is_last && !(function = child_process_read_line(&self->process, deadline)))
            return false;
        struct source_level level = {.linkage_name = known_name(self, function)};
        if (!parse_position(self, child_process_read_line(&self->process, deadline), &level))
            return false;
        if (is_last)
            return true;
        level_list_add(list, level);
    }
    return false;
}

static bool start(struct child_back_end *self)
{
    const char *const arguments[] = {self->program, "-a", "-f", "-i", "-e", self->path, NULL};
    return child_process_start(&self->process, arguments);
}

/* Returns what went wrong, or NULL. */
static const char *ask(struct child_back_end *self, uint64_t address, struct level_list *list)
{
    static const char TOO_SLOW[] = "took too long over";
    if (self->process.timed_out)
        return TOO_SLOW;
    make_room_for(self);
    if (!self->process.pid && !start(self))
        return "cannot be started to read";
    g_autofree char *question = g_strdup_printf("0x%" PRIx64 "\n0x%" PRIx64 "\n", address, UINT64_MAX);
    const gint64 deadline = g_get_monotonic_time() + self->patience_ms * G_TIME_SPAN_MILLISECOND;
    uint64_t repeated;
    if (child_process_send(&self->process, question) &&
        parse_address(child_process_read_line(&self->process, deadline), &repeated) && repeated == address &&
        read_levels(self, deadline, list))
        return NULL;
    list->count = 0;
    child_process_stop(&self->process);
    return self->process.timed_out ? TOO_SLOW : "gave no usable answer about";
}

static enum locate_result child_locate(struct back_end *base, uint64_t address, struct level_list *list)
{
    struct child_back_end *self = (struct child_back_end *)base;
    HOLD_LOCK(&self->lock);
    /* A child is killed when the thread that started it ends, which is no fault of this address. */
    const bool was_running = self->process.pid;
    const char *failure = ask(self, address, list);
    if (failure && was_running)
        failure = ask(self, address, list);
    if (failure)
        base->problem =
            name_pool_take(self->names, g_strdup_printf("%s %s %s", self->program, failure, self->path));
    return failure ? LOCATE_FAILED : LOCATE_ANSWERED;
}

static void child_free(struct back_end *base)
{
    struct child_back_end *self = (struct child_back_end *)base;
    pthread_mutex_lock(&recent_lock);
    leave_recent(self);
    pthread_mutex_unlock(&recent_lock);
    child_process_stop(&self->process);
    pthread_mutex_destroy(&self->lock);
    g_free(self->program);
    g_free(self->path);
    g_free(self);
}

struct back_end *child_back_end_new(const char *program, const char *path, struct name_pool *names,
                                    int patience_ms)
{
    struct child_back_end *self = g_new(struct child_back_end, 1);
    *self = (struct child_back_end){.base = {.locate = child_locate, .free = child_free},
                                    .program = g_strdup(program),
                                    .path = g_strdup(path),
                                    .names = names,
                                    .patience_ms = patience_ms};
    pthread_mutex_init(&self->lock, NULL);
    return &self->base;
}
