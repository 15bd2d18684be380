#include <stdio.h>
#include "bounds.h"

int main(void) {
    int a, b;
    return scanf("%d %d", &a, &b) == 2 && b <= LARGEST ? 0 : 1;
}
