// A correct solution. `grader regen` runs it to write the outputs that cases.toml does not give.
// To use another language, replace this file with, for example, reference.py.
#include <stdio.h>

int main(int count, char **arguments) {
    if (count != 2) return 2;
    FILE *file = fopen(arguments[1], "r");
    if (!file) {
        fprintf(stderr, "cannot open %s\n", arguments[1]);
        return 1;
    }
    long lines = 0;
    for (int byte; (byte = fgetc(file)) != EOF;) lines += byte == '\n';
    printf("%ld\n", lines);
    return 0;
}
