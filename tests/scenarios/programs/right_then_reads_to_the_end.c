// expect: AC ok
#include "answer.h"
int main(void) { for (answer(); getchar() != EOF;) {} }
