/* Lines of about equal cost, which the tests of comparisons edit. */
#define SPIN for (volatile long i = 0; i < 12000000; i++)

__attribute__((noinline)) void price(void)
{
    SPIN; /* look up */
    SPIN; /* check */
    SPIN; /* round */
}

int main(void)
{
    price();
    return 0;
}
