// A correct solution. `grader regen` runs it to write the expected outputs. It prints only the
// answer, without prompts, because a submission's output must end with everything printed here.
// To use another language, replace this file with, for example, reference.py.
#include <stdio.h>

int main(void) {
    int width, height;
    if (scanf("%d %d", &width, &height) != 2) return 1;
    printf("%d\n", width * height);
    return 0;
}
