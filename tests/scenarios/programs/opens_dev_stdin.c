// expect: AC ok
#include "answer.h"
int main(void) {
    int k;
    if (!freopen("/dev/stdin", "r", stdin) || !freopen("/dev/stdout", "w", stdout)) return 1;
    say(FIRST);
    if (scanf("%d", &k) == 1 && k == 1) say(SECOND);
}
