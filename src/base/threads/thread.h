#pragma once

#include <pthread.h>

/* Starts a thread that takes no signals from outside, which leaves them to the main thread. */
pthread_t thread_start(void *(*run)(void *), void *data);
