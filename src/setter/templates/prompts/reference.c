// A right solution, from which `grader regen` writes the expected outputs. It prints the answer
// alone, without prompts, because a submission must end in all that it prints.
// Any language will do: replace this file with reference.py, say.
#include <stdio.h>

int main(void) {
    int width, height;
    if (scanf("%d %d", &width, &height) != 2) return 1;
    printf("%d\n", width * height);
    return 0;
}
