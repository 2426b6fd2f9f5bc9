// expect: AC ok
#include "answer.h"
int main(void) { usleep(300000), answer(); }
