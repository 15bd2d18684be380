#include <stdio.h>

int main(void) {
    char reply[8];
    for (int low = 1, high = 100; low <= high;) {
        int guess = low;
        printf("%d\n", guess);
        fflush(stdout);
        if (scanf("%7s", reply) != 1 || reply[0] == 'r') break;
        if (reply[0] == 'h') low = guess + 1;
        else high = guess - 1;
    }
}
