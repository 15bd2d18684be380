#include <stdio.h>

int main(void) {
    int a, b, c;
    printf("Three numbers: ");
    if (scanf("%d %d %d", &a, &b, &c) != 3) return 1;
    int low = a < b ? a : b, high = a < b ? b : a;
    printf("%d is the median\n", c < low ? low : high);
    return 0;
}
