/* The table of well-known functions. None of them calls back into the user's code in its ordinary work, or
 * all of that code would take its category. */
#include "analysis/keys/categories.h"

#include "profile/sample_states.h"

#include <glib.h>
#include <string.h>

/* Names are separated by blanks. A + stands for a blank in a name, and a final * for any ending. */
static const struct {
    enum category category;
    const char *names;
} known_functions[] = {
    /* The C library. */
    {CATEGORY_COPYING,
     "memcpy memmove memset memcmp memcmpeq mempcpy memchr memrchr rawmemchr memmem bcmp bcopy bzero "
     "strlen strnlen strcpy strncpy stpcpy stpncpy strcat strncat strcmp strncmp strcasecmp strncasecmp "
     "strchr strchrnul strrchr strstr strspn strcspn strpbrk wmemcpy wmemset wmemcmp wmemchr wcslen "
     "wcscmp __memcpy* __memmove* __memset* __memcmp* __mempcpy* __memchr* __memrchr* __memmem* "
     "__strlen* __strnlen* __strcpy* __strncpy* __strcat* __strncat* __strcmp* __strncmp* __strcasecmp* "
     "__strncasecmp* __strchr* __strrchr* __strstr* __strspn* __strcspn* __strpbrk* __stp* __bzero* "
     "__rawmemchr* __wmem* __wcslen* "},
    /* Rust and Go. */
    {CATEGORY_COPYING,
     "core::ptr::copy_nonoverlapping* core::intrinsics::copy* core::intrinsics::write_bytes* "
     "runtime.memmove runtime.typedmemmove runtime.memclr* runtime.memequal* runtime.duffcopy "
     "runtime.duffzero runtime.cmpstring memeqbody cmpbody indexbytebody "},
    /* The kernel. */
    {CATEGORY_SYSTEM_CALLS,
     "entry_SYSCALL* entry_SYSENTER* do_syscall_64 do_fast_syscall_32 do_int80_* system_call_fastpath "
     "tracesys el0_svc* el0_sync_compat ret_fast_syscall __x64_sys_* __ia32_sys_* __arm64_sys_* "
     "__se_sys_* __do_sys_* SyS_* "},
    /* Wrappers, which are all that shows when the kernel is not sampled. */
    {CATEGORY_SYSTEM_CALLS,
     "syscall __syscall_cancel* __internal_syscall_cancel __syscall_cp* syscall.Syscall* "
     "syscall.RawSyscall* runtime/internal/syscall.Syscall* internal/runtime/syscall.Syscall* "
     "__libc_read __libc_write __libc_open* __libc_close __libc_recv* __libc_send* __libc_pread* "
     "__libc_pwrite* "},
    /* The C libraries. */
    {CATEGORY_LOCKING,
     "pthread_mutex_lock pthread_mutex_trylock pthread_mutex_timedlock pthread_mutex_unlock* "
     "pthread_rwlock_rdlock* pthread_rwlock_wrlock* pthread_rwlock_unlock pthread_spin_lock "
     "pthread_spin_unlock pthread_cond_wait* pthread_cond_timedwait* pthread_cond_clockwait* "
     "pthread_cond_signal pthread_cond_broadcast pthread_barrier_wait __pthread_mutex_* "
     "__pthread_rwlock_* __pthread_cond_* __lll_lock* __lll_unlock* lll_mutex_* __futex_abstimed_wait* "
     "sem_wait sem_timedwait sem_post __new_sem_* mtx_lock mtx_unlock __timedwait* "},
    /* C++, Rust and Go. */
    {CATEGORY_LOCKING,
     "std::mutex::* std::recursive_mutex::* std::shared_mutex::* std::condition_variable::notify* "
     "std::__1::mutex::* std::__1::recursive_mutex::* __gthread_mutex_* std::sys::sync::mutex::* "
     "std::sys::sync::rwlock::* std::sys::sync::condvar::* std::sys::unix::locks::* std::sys::locks::* "
     "parking_lot::raw_mutex::* parking_lot::raw_rwlock::* sync.(*Mutex).* sync.(*RWMutex).* "
     "internal/sync.(*Mutex).* runtime.lock2 runtime.unlock2 runtime.semacquire* runtime.semrelease* "},
    /* The kernel. */
    {CATEGORY_LOCKING, "do_futex futex_wait futex_wake __x64_sys_futex __arm64_sys_futex "},
    /* Glibc and musl. */
    {CATEGORY_ALLOCATION,
     "malloc calloc realloc reallocarray free cfree memalign posix_memalign aligned_alloc valloc "
     "__libc_malloc* __libc_calloc* __libc_realloc __libc_free __libc_memalign _int_malloc _int_free* "
     "_int_realloc _int_memalign _mid_memalign malloc_consolidate sysmalloc* systrim unlink_chunk "
     "tcache_get* tcache_put* __malloc_alloc_meta "},
    /* Jemalloc, tcmalloc and mimalloc. */
    {CATEGORY_ALLOCATION,
     "je_malloc* je_calloc je_realloc je_free* je_posix_memalign je_aligned_alloc je_rallocx je_dallocx "
     "je_sdallocx je_arena_* je_tcache_* _rjem_* mallocx rallocx dallocx sdallocx tc_malloc* tc_calloc "
     "tc_realloc tc_free* tc_new tc_new_nothrow tc_new_aligned* tc_newarray* "
     "tc_delete* tc_memalign tcmalloc::* TCMallocInternal* mi_malloc* mi_zalloc* mi_calloc* mi_realloc* "
     "mi_free* mi_new* mi_heap_* _mi_* "},
    /* C++, Rust, Go and Python. */
    {CATEGORY_ALLOCATION,
     "operator+new* operator+delete* __rust_alloc* __rust_dealloc __rust_realloc __rustc::__rust_alloc* "
     "__rustc::__rust_dealloc __rustc::__rust_realloc __rdl_* __rustc::__rdl_* alloc::alloc::* "
     "runtime.mallocgc* runtime.newobject runtime.newarray runtime.makeslice runtime.(*mheap).alloc* "
     "runtime.(*mcache).* PyObject_Malloc PyObject_Free _PyObject_Malloc _PyObject_Free "
     "_PyObject_Realloc "},
    /* The dynamic linker, without the functions that call constructors, and exec. */
    {CATEGORY_LOADING,
     "_dl_start _dl_start_final _dl_sysdep_start dl_main _dl_map_object* _dl_relocate_object* "
     "_dl_lookup_symbol_x do_lookup_x _dl_fixup _dl_runtime_resolve* __dls2 __dls2b do_relocs "
     "load_library do_execveat_common bprm_execve load_elf_binary "},
    /* C++, Rust and Go. */
    {CATEGORY_EXCEPTIONS,
     "__cxa_throw __cxa_rethrow __cxa_allocate_exception __cxa_begin_catch __cxa_end_catch "
     "__gxx_personality_v0 _Unwind_RaiseException* _Unwind_Resume* _Unwind_ForcedUnwind* "
     "std::rethrow_exception rust_panic* rust_begin_unwind __rustc::rust_panic* core::panicking::panic* "
     "std::panicking::begin_panic* std::panicking::rust_panic* runtime.gopanic runtime.gorecover "},
    /* Go. */
    {CATEGORY_GARBAGE_COLLECTION,
     "runtime.gcBgMarkWorker* runtime.gcDrain* runtime.gcAssistAlloc* runtime.gcMark* runtime.gcStart* "
     "runtime.gcSweep* runtime.markroot* runtime.scanobject runtime.scanblock runtime.scanstack "
     "runtime.greyobject runtime.bgsweep runtime.bgscavenge runtime.sweepone runtime.(*sweepLocked).* "
     "runtime.gcWriteBarrier* gcWriteBarrier runtime.wbBufFlush* runtime.GC "},
    /* V8, HotSpot, CPython and Boehm. */
    {CATEGORY_GARBAGE_COLLECTION,
     "(garbage+collector) v8::internal::Heap::CollectGarbage* v8::internal::Scavenger* "
     "v8::internal::MarkCompactCollector::* v8::internal::ConcurrentMarking::* "
     "v8::internal::IncrementalMarking::* v8::internal::Sweeper::* GCTaskThread::run "
     "ConcurrentGCThread::run G1ParScanThreadState::* G1EvacuateRegions* G1CM* G1ConcurrentMark* "
     "G1FullGC* G1CollectedHeap::do_collection* PSScavenge::* PSParallelCompact::* "
     "GenCollectedHeap::do_collection gc_collect_main gc_collect_generations _PyGC_Collect "
     "GC_collect_or_expand GC_try_to_collect* "},
    /* The kernel. */
    {CATEGORY_PAGE_FAULTS,
     "asm_exc_page_fault exc_page_fault page_fault async_page_fault do_page_fault __do_page_fault "
     "do_user_addr_fault handle_mm_fault __handle_mm_fault do_mem_abort el0_da el0_ia "},
    /* The kernel. */
    {CATEGORY_INTERRUPTS,
     "asm_sysvec_* sysvec_* asm_common_interrupt common_interrupt do_IRQ ret_from_intr "
     "apic_timer_interrupt smp_apic_timer_interrupt reschedule_interrupt call_function_single_interrupt "
     "irq_exit* __irq_exit_rcu __do_softirq handle_softirqs el0_interrupt el1_interrupt el0t_64_irq* "
     "el1h_64_irq* el0_irq* el1_irq gic_handle_irq "},
};

/* A program may have functions of these names itself, so they count only in the C library. */
static const char *const system_call_wrappers[] = {
    "read",    "write",  "readv",   "writev",     "pread64",         "pwrite64",    "open",    "open64",
    "openat",  "close",  "lseek64", "fstatat64",  "fsync",           "fdatasync",   "ioctl",   "fcntl64",
    "poll",    "ppoll",  "select",  "epoll_wait", "epoll_pwait",     "epoll_ctl",   "recv",    "recvfrom",
    "recvmsg", "send",   "sendto",  "sendmsg",    "accept",          "accept4",     "connect", "mmap",
    "mmap64",  "munmap", "madvise", "mprotect",   "clock_nanosleep", "sched_yield", "getppid", NULL};

/* The same, for those that count only in the kernel and in musl's dynamic linker. */
static const char *const system_functions[] = {"page_fault",   "do_page_fault", "common_interrupt",
                                               "load_library", "do_relocs",     NULL};

static const char *const script_suffixes[] = {".js", ".mjs", ".cjs", ".ts", ".py", ".rb"};

static const char *const allocator_libraries[] = {"libjemalloc", "libtcmalloc", "libmimalloc"};

struct known_prefix {
    const char *text;
    size_t length;
    enum category category;
};

struct name_index {
    GHashTable *whole_names;
    GArray *prefixes[256]; /* by first byte */
};

static void index_name(struct name_index *index, char *name, enum category category)
{
    const size_t length = strlen(g_strdelimit(name, "+", ' ')) - 1;
    GArray **prefixes = &index->prefixes[(guchar)name[0]];
    if (name[length] != '*') {
        g_hash_table_insert(index->whole_names, name, GUINT_TO_POINTER(category));
        return;
    }
    if (!*prefixes)
        *prefixes = g_array_new(FALSE, FALSE, sizeof(struct known_prefix));
    g_array_append_vals(*prefixes, &(struct known_prefix){name, length, category}, 1);
}

static struct name_index name_index;

/* Built before main, in some tens of microseconds, so that threads need no lock to read it. */
__attribute__((constructor)) static void index_known_functions(void)
{
    name_index.whole_names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(known_functions); i++) {
        char *rest = g_strchomp(g_strdup(known_functions[i].names));
        while (rest)
            index_name(&name_index, strsep(&rest, " "), known_functions[i].category);
    }
}

static enum category look_up(const char *name)
{
    enum category category = GPOINTER_TO_UINT(g_hash_table_lookup(name_index.whole_names, name));
    const GArray *prefixes = name_index.prefixes[(guchar)name[0]];
    for (guint i = 0; prefixes && i < prefixes->len; i++) {
        const struct known_prefix *prefix = &g_array_index(prefixes, struct known_prefix, i);
        if (prefix->category > category && strncmp(name, prefix->text, prefix->length) == 0)
            category = prefix->category;
    }
    return category;
}

/* Without "@plt", a symbol version, the _[k] of folded stacks, or glibc's prefix for its internal aliases. */
static char *plain_name(const char *name)
{
    name += g_str_has_prefix(name, "__GI_") ? strlen("__GI_") : 0;
    name += g_str_has_prefix(name, "___pthread") ? 1 : 0;
    const size_t length = strcspn(name, "@");
    return g_strndup(name,
                     g_str_has_suffix(name, "_[k]") ? MIN(length, strlen(name) - strlen("_[k]")) : length);
}

enum category category_of_function(const char *name, const char *module)
{
    if (g_str_has_prefix(name, WAITING_FRAME_PREFIX))
        return CATEGORY_WAITING;
    for (size_t i = 0; i < G_N_ELEMENTS(allocator_libraries); i++)
        if (g_str_has_prefix(module, allocator_libraries[i]))
            return CATEGORY_ALLOCATION;
    g_autofree char *plain = plain_name(name);
    const bool is_in_libc = g_str_has_prefix(module, "libc.so") || g_str_has_prefix(module, "libc-") ||
                            g_str_has_prefix(module, "libpthread") || g_str_has_prefix(module, "ld-musl");
    if (is_in_libc && g_strv_contains(system_call_wrappers, plain + strspn(plain, "_")))
        return CATEGORY_SYSTEM_CALLS;
    /* A profile that names no modules has only "[unknown]". */
    const bool may_be_system =
        !module[0] || module[0] == '[' || strstr(module, "vmlinux") || g_str_has_prefix(module, "ld-musl");
    if (!may_be_system && g_strv_contains(system_functions, plain))
        return CATEGORY_COMPUTE;
    for (size_t i = 0; i < G_N_ELEMENTS(script_suffixes); i++)
        if (g_str_has_suffix(module, script_suffixes[i]))
            return CATEGORY_COMPUTE;
    return look_up(plain);
}
