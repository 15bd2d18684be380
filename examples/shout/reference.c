#include <ctype.h>
#include <stdio.h>

int main(int count, char **arguments) {
    if (count != 3) return 2;
    FILE *from = fopen(arguments[1], "r");
    if (!from) {
        fprintf(stderr, "cannot open %s\n", arguments[1]);
        return 1;
    }
    FILE *to = fopen(arguments[2], "w");
    for (int byte; (byte = fgetc(from)) != EOF;) fputc(toupper(byte), to);
    return 0;
}
