// expect: OLE output
#include "answer.h"
int main(void) { for (;;) fputs("                ", stdout); }
