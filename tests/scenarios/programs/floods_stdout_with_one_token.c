// expect: OLE output
#include "answer.h"
int main(void) { for (;;) fputs("1111111111111111", stdout); }
