#include <cstdio>

int main() {
    for (int low = 1, high = 1000;;) {
        int guess = (low + high) / 2;
        char reply;
        printf("%d\n", guess);
        fflush(stdout);
        if (scanf(" %c", &reply) != 1 || reply == '=') return 0;
        if (reply == '>') low = guess + 1;
        else high = guess - 1;
    }
}
