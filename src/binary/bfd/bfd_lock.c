#include "binary/bfd/bfd_lock.h"

#include "binary/bfd/bfd_file.h"

#include <pthread.h>

static pthread_mutex_t bfd_mutex = PTHREAD_MUTEX_INITIALIZER;

/* libbfd would print its complaints over the browser's screen. */
static void ignore_complaint(const char *format G_GNUC_UNUSED, va_list arguments G_GNUC_UNUSED)
{
}

static void initialize_libbfd(void)
{
    bfd_init();
    bfd_set_error_handler(ignore_complaint);
}

void bfd_lock_acquire(void)
{
    static pthread_once_t initialized = PTHREAD_ONCE_INIT;
    pthread_once(&initialized, initialize_libbfd);
    pthread_mutex_lock(&bfd_mutex);
}

void bfd_lock_release(void)
{
    pthread_mutex_unlock(&bfd_mutex);
}
