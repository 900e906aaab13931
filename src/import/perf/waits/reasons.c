#include "import/perf/waits/reasons.h"

#include "binary/symbols/clone_suffix.h"

/* Each word is the start of a function's name, without its leading underscores, or with `$` the whole name.
 * The kernel's functions say the most. The C library's are for when the kernel's symbols are hidden. */
static const struct {
    enum thread_state state;
    const char *in_kernel;
    const char *in_library;
} known_functions[] = {
    {STATE_WAITING_CPU, "preempt_schedule cond_resched do_sched_yield ", "sched_yield "},
    {STATE_WAITING_SLEEP, "do_nanosleep hrtimer_nanosleep msleep usleep_range timerfd_read ",
     "clock_nanosleep nanosleep runtime.usleep "},
    {STATE_WAITING_LOCK,
     "futex_ do_futex mutex_lock rt_mutex_ rwsem_down percpu_rwsem_wait down_common flock_ do_sys_flock "
     "fcntl_setlk "
     "do_lock_file_wait locks_lock_inode_wait do_semtimedop ",
     "futex lll_lock pthread_mutex_ pthread_cond_ pthread_rwlock_ pthread_barrier_ pthread_join "
     "pthread_clockjoin sem_wait "
     "new_sem_wait flock semop semtimedop runtime.futex "},
    {STATE_WAITING_DISK,
     "io_schedule folio_wait wait_on_page folio_lock lock_page wait_on_buffer bit_wait_io submit_bio_wait "
     "blk_ "
     "wait_for_completion_io jbd2_ xlog_ xfs_ ext4_ btrfs_ f2fs_ nfs_ fuse_ balance_dirty_pages "
     "wb_wait_for_completion "
     "filemap_ iomap_ vfs_fsync do_fsync ksys_sync read_events ",
     "fsync fdatasync msync sync_file_range "},
    {STATE_WAITING_NETWORK,
     "sk_wait sk_stream_wait skb_wait_for sock_ inet_ tcp_ udp_ udpv6_ unix_ netlink_ ",
     "accept connect recv send "},
    {STATE_WAITING_CHILD, "do_wait$ kernel_wait wait_for_vfork kernel_clone do_fork ",
     "wait4 waitpid waitid vfork "},
    {STATE_WAITING_PIPE, "pipe_ anon_pipe_ fifo_open eventfd_read do_msgrcv do_mq_timed ", ""},
    {STATE_WAITING_POLL, "ep_poll do_epoll_ do_select core_sys_select do_poll do_sys_poll io_cqring_wait ",
     "epoll_ poll ppoll select pselect runtime.epollwait "},
    {STATE_WAITING_TERMINAL, "n_tty_ tty_ ", ""},
    {STATE_WAITING_SIGNAL,
     "sigsuspend do_sigtimedwait do_sys_pause ia32_sys_pause x64_sys_pause signalfd_ do_signal_stop "
     "ptrace_stop ",
     "sigsuspend sigtimedwait sigwait pause "},
};

void wait_reasons_deinit(struct wait_reasons *reasons)
{
    g_clear_pointer(&reasons->of_frame, g_byte_array_unref);
}

static bool starts_with_any(const char *name, const char *words)
{
    for (const char *end; (end = strchr(words, ' ')); words = end + 1) {
        const bool is_whole = end[-1] == '$';
        const size_t length = (size_t)(end - words) - is_whole;
        if (strncmp(name, words, length) == 0 && (!is_whole || name_stem_length(name) == length))
            return true;
    }
    return false;
}

static const char *without_decoration(const char *name)
{
    static const char *const prefixes[] = {"GI_", "libc_"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        name += strspn(name, "_");
        name += g_str_has_prefix(name, prefixes[i]) ? strlen(prefixes[i]) : 0;
    }
    return name + strspn(name, "_");
}

/* Empty if it has none. */
static const char *plain_name_of(const struct importer *importer, const struct frame *frame)
{
    const struct profile *profile = &importer->builder->profile;
    const char *name = frame->input_levels ? profile_input_level(profile, frame, 0)->name : NULL;
    struct binary *binary = name ? NULL : binary_set_get(importer->binaries, frame->module);
    struct symbol symbol;
    if (binary && binary_find_symbol(binary, binary_address_of_place(binary, frame->place), &symbol))
        name = symbol.linkage_name;
    return name ? without_decoration(name) : "";
}

static enum thread_state classify_frame(const struct importer *importer, const struct frame *frame,
                                        bool in_kernel)
{
    const char *name = plain_name_of(importer, frame);
    for (size_t i = 0; i < G_N_ELEMENTS(known_functions); i++)
        if (starts_with_any(name, in_kernel ? known_functions[i].in_kernel : known_functions[i].in_library))
            return known_functions[i].state;
    return STATE_NONE;
}

static uint8_t *slot_of_frame(struct wait_reasons *reasons, frame_id frame)
{
    if (!reasons->of_frame)
        reasons->of_frame = g_byte_array_new();
    const guint known = reasons->of_frame->len;
    if (frame.index >= known)
        memset(g_byte_array_set_size(reasons->of_frame, frame.index + 1)->data + known, 0,
               frame.index + 1 - known);
    return &reasons->of_frame->data[frame.index];
}

/* The innermost known function decides. Of the user's frames only the first counts, which made the system
 * call: a name further out could be anybody's. */
enum thread_state wait_reasons_find(struct wait_reasons *reasons, const struct importer *importer,
                                    const struct sequence *stack)
{
    const struct profile *profile = &importer->builder->profile;
    bool in_kernel = true;
    for (uint32_t i = 0; i < stack->length && in_kernel; i++) {
        const frame_id id = {stack->values[i]};
        const struct frame *frame = profile_frame(profile, id);
        in_kernel = module_is_kernel(profile_module(profile, frame->module));
        uint8_t *slot = slot_of_frame(reasons, id);
        if (!*slot)
            *slot = (uint8_t)(classify_frame(importer, frame, in_kernel) + 1);
        if (*slot != STATE_NONE + 1)
            return *slot - 1;
    }
    return STATE_WAITING_UNKNOWN;
}

enum lock_use wait_reasons_find_lock_use(const struct importer *importer, const struct sequence *stack)
{
    enum { MOST_LIBRARY_FRAMES = 5 };
    const struct profile *profile = &importer->builder->profile;
    for (uint32_t i = 0, seen = 0; i < stack->length && seen < MOST_LIBRARY_FRAMES; i++) {
        const struct frame *frame = profile_frame(profile, (frame_id){stack->values[i]});
        if (module_is_kernel(profile_module(profile, frame->module)))
            continue;
        seen++;
        const char *name = plain_name_of(importer, frame);
        if (starts_with_any(name, "pthread_join pthread_clockjoin pthread_timedjoin "))
            return LOCK_USE_JOIN;
        if (starts_with_any(name, "pthread_mutex_ pthread_cond_ pthread_rwlock_ pthread_barrier_ sem_wait "
                                  "sem_timedwait sem_clockwait new_sem_wait runtime.futex "))
            return LOCK_USE_OTHER;
    }
    return LOCK_USE_UNKNOWN;
}
