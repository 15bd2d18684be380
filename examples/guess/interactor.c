/* Kattis's protocol: exit with 42 to accept and 43 to reject. The first argument is the input file. */
#include <stdio.h>

static int reject(const char *message) {
    fprintf(stderr, "%s\n", message);
    return 43;
}

int main(int count, char **paths) {
    int secret, guess;
    FILE *input = count < 2 ? NULL : fopen(paths[1], "r");
    if (!input || fscanf(input, "%d", &secret) != 1) return 1;

    for (int turn = 0; turn < 7; turn++) {
        if (scanf("%9d", &guess) != 1) return reject("a guess was expected");
        puts(guess < secret ? "higher" : guess > secret ? "lower" : "right");
        fflush(stdout);
        if (guess == secret) return 42;
    }
    return reject("7 guesses did not find it");
}
