// A correct solution. `grader regen` runs it to write the expected outputs.
// To use another language, replace this file with, for example, reference.py.
#include <stdio.h>

int main(void) {
    int count;
    if (scanf("%d", &count) != 1) return 1;
    long long sum = 0, value;
    while (count-- > 0 && scanf("%lld", &value) == 1) sum += value;
    printf("%lld\n", sum);
}
