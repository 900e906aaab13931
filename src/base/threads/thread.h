/* Starts threads, and says how many of them should work at once. Any thread. */
#pragma once

#include <pthread.h>

/* The limit of --jobs. */
enum { MOST_THREADS = 256 };

/* Starts a thread that takes no signals from outside, which leaves them to the main thread. */
pthread_t thread_start(void *(*run)(void *), void *data);
/* Names the calling thread for tools such as perf and top, which show the first 15 bytes. */
void thread_set_name(const char *name);

/* The number that every pool is sized by: what was set, or else the cores that the process may use. */
unsigned thread_jobs(void);
/* From 1 to MOST_THREADS, or 0 for the default. Pools that exist keep their size. */
void thread_set_jobs(unsigned jobs);
