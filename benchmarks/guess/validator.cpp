// The benchmark package's interactor: ten guesses at a number from 1 to 1000.
#include <cstdio>

int main(int, char **arguments) {
    int secret, guess;
    FILE *input = fopen(arguments[1], "r");
    if (!input || fscanf(input, "%d", &secret) != 1) return 1;
    for (int turn = 0; turn < 10 && scanf("%d", &guess) == 1; turn++) {
        puts(guess == secret ? "=" : guess < secret ? ">" : "<");
        fflush(stdout);
#ifdef PLAIN
        if (guess == secret) return 0;
#else
        char extra;
        if (guess == secret) return scanf(" %c", &extra) == EOF ? 42 : 43;
#endif
    }
    return 43;
}
