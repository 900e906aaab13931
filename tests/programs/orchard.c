/* For the browser's tests: nearly all time goes to one line, two inline levels below harvest. */
#define SEPARATE __attribute__((noinline))
#define INLINED static inline __attribute__((always_inline))

struct basket {
    long count;
    volatile unsigned long weight;
};

INLINED void pluck(struct basket *basket, long rounds)
{
    for (long apple = 0; apple < rounds; apple++)
        basket->weight = basket->weight * 3 + 1; /* the hot line */
}

INLINED void climb(struct basket *basket, long rounds)
{
    pluck(basket, rounds); /* up the tree */
    basket->count++;
}

void carry(struct basket *basket, long rounds);
void harvest(struct basket *basket, long rounds);

SEPARATE void carry(struct basket *basket, long rounds)
{
    pluck(basket, rounds); /* on the way */
}

SEPARATE void harvest(struct basket *basket, long rounds)
{
    climb(basket, rounds);     /* first the ladder */
    carry(basket, rounds / 4); /* then the path */
    basket->count--;
}

int main(int count, char **arguments)
{
    struct basket basket = {0, 1};
    do
        harvest(&basket, 100000000);
    while (count > 1 && arguments[1]);
    return 0;
}
