// A right solution, from which `grader regen` writes the expected outputs.
// Any language will do: replace this file with reference.cpp or reference.py, say.
#include <stdio.h>

int main(void) {
    int count;
    if (scanf("%d", &count) != 1) return 1;
    long long sum = 0, value;
    while (count-- > 0 && scanf("%lld", &value) == 1) sum += value;
    printf("%lld\n", sum);
}
