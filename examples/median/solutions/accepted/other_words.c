#include <stdio.h>

int main(void) {
    int a, b, c;
    printf("Type 3 numbers, please> ");
    if (scanf("%d %d %d", &a, &b, &c) != 3) return 1;
    int low = a < b ? a : b, high = a < b ? b : a;
    printf("%d Is The Median. Goodbye!\n", c < low ? low : c > high ? high : c);
    return 0;
}
