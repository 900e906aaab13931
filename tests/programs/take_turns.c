/* Two threads take 100,000 turns through pipes, with about 20 microseconds of work in each. It shows what
 * recording costs a program that switches 50,000 times a second. */
#include <pthread.h>
#include <unistd.h>

enum { TURNS_EACH = 50000, WORK = 9000 };

static int pipes[2][2];

static __attribute__((noinline)) void work(void)
{
    for (volatile int i = 0; i < WORK; i++)
        continue;
}

static void *take_turns(void *is_second)
{
    const int self = is_second != NULL;
    char token;
    for (int turn = 0; turn < TURNS_EACH && read(pipes[self][0], &token, 1) == 1; turn++) {
        work();
        if (write(pipes[!self][1], &token, 1) != 1)
            break;
    }
    return NULL;
}

int main(void)
{
    pthread_t second;
    if (pipe(pipes[0]) || pipe(pipes[1]) || write(pipes[0][1], "t", 1) != 1 ||
        pthread_create(&second, NULL, take_turns, &second))
        return 1;
    take_turns(NULL);
    return pthread_join(second, NULL);
}
