/* Calls through each kind of linker stub. */
#include <stdio.h>
#include <stdlib.h>

static int chosen(void)
{
    return 1;
}

static __attribute__((used)) int (*choose(void))(void)
{
    return chosen;
}

int dispatched(void) __attribute__((ifunc("choose")));

/* A function whose address is taken too gets a stub that does not bind lazily. */
long (*volatile address)(long);

int main(int count, char **words)
{
    address = labs;
    puts(words[0]);
    return (int)labs(count) + dispatched();
}
