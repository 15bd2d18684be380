#include <stdio.h>

int main(void) {
    long n;
    if (scanf("%ld", &n) != 1) return 1;
    long factor = 2;
    while (n % factor != 0) factor++;
    printf("%ld %ld\n", factor, n / factor);
}
