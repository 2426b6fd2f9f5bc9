// expect: ILE waiting-for-input
#include "answer.h"
int main(void) {
    for (say(FIRST); getchar() != EOF;) {}
    say(SECOND);
}
