/* Exits with 0 if the input keeps to the statement. Otherwise it prints the reason. */
#include <stdio.h>

int main(void) {
    long n;
    if (scanf("%11ld", &n) != 1 || getchar() != '\n' || getchar() != EOF) {
        fputs("the input must be one line with one number\n", stderr);
        return 1;
    }
    if (n < 1 || n > 1000000000) {
        fputs("N must be from 1 to 1,000,000,000\n", stderr);
        return 1;
    }
}
