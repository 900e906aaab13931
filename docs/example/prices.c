/* A small service whose requests are slow although they take little processor time. Three threads answer
 * requests from a table of prices, which a fourth refreshes. */
#define _GNU_SOURCE 1
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { PRICES = 300000, CLIENTS = 3, REQUESTS = 300 };

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static int table[PRICES];
static atomic_bool is_closing;

static int compare_prices(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

static __attribute__((noinline)) void refresh_prices(void)
{
    pthread_mutex_lock(&table_lock);
    for (int i = 0; i < PRICES; i++)
        table[i] = rand() % 1000000;
    qsort(table, PRICES, sizeof *table, compare_prices);
    pthread_mutex_unlock(&table_lock);
}

static void *refresher(void *unused)
{
    while (!is_closing) {
        refresh_prices();
        usleep(15000);
    }
    return unused;
}

static __attribute__((noinline)) int look_up(int item)
{
    pthread_mutex_lock(&table_lock);
    const int price = table[item];
    pthread_mutex_unlock(&table_lock);
    return price;
}

static __attribute__((noinline)) void handle_request(int item)
{
    char page[64];
    const int price = look_up(item);
    for (int line = 0; line < 4000; line++)
        snprintf(page, sizeof page, "%d: %d", line, price);
}

static void *client(void *unused)
{
    for (int i = 0; i < REQUESTS; i++) {
        handle_request(i);
        usleep(1000);
    }
    return unused;
}

int main(void)
{
    pthread_t clients[CLIENTS], refreshing;
    pthread_create(&refreshing, NULL, refresher, NULL);
    pthread_setname_np(refreshing, "refresher");
    for (int i = 0; i < CLIENTS; i++) {
        pthread_create(&clients[i], NULL, client, NULL);
        pthread_setname_np(clients[i], "client");
    }
    for (int i = 0; i < CLIENTS; i++)
        pthread_join(clients[i], NULL);
    is_closing = 1;
    return pthread_join(refreshing, NULL);
}
