/* CMS's protocol: the credit from 0 to 1 goes to standard output, and a message to standard error. */
#include <stdio.h>

static int give(double credit, const char *message) {
    printf("%g\n", credit);
    fprintf(stderr, "%s\n", message);
    return 0;
}

int main(int count, char **paths) {
    long n, a, b;
    char more;
    if (count < 4) return 1;
    FILE *input = fopen(paths[1], "r"), *output = fopen(paths[3], "r");
    if (!input || !output || fscanf(input, "%ld", &n) != 1) return 1;

    if (fscanf(output, "%9ld %9ld %c", &a, &b, &more) != 2) return give(0, "print two numbers");
    if (a < 1 || a * b != n) return give(0, "their product is not N");
    if (a == 1 || b == 1) return give(0.5, "one of them is 1");
    return give(1, "right");
}
