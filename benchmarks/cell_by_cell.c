/* The baseline: the rules of rolling, as anyone would write them in C. */
#include <string.h>

enum { GOAL, FELL_OFF, ROLLING };

/* `ball` is the 0-based row and column, then the presses made. The faces have no separators. */
int roll(const char *front, const char *back, int rows, int columns, int limit, int *ball)
{
    static const int down[] = {0, 1, 0, -1, 0}, right[] = {0, 0, -1, 0, 1};
    static char showing[100 * 100], hidden[100 * 100];
    memcpy(showing, front, rows * columns);
    memcpy(hidden, back, rows * columns);

    int row = ball[0], column = ball[1], presses = 0, outcome = ROLLING;
    while (outcome == ROLLING && presses < limit && showing[row * columns + column] != '0') {
        const char face = showing[row * columns + column];
        const int row_step = down[face - '0'], column_step = right[face - '0'];
        presses++;
        for (int cell; showing[cell = row * columns + column] == face;) {
            showing[cell] = hidden[cell];
            hidden[cell] = face;
            const int next_row = row + row_step, next_column = column + column_step;
            if (next_row < 0 || next_row >= rows || next_column < 0 || next_column >= columns) {
                outcome = FELL_OFF;
                break;
            }
            row = next_row;
            column = next_column;
        }
    }
    ball[0] = row, ball[1] = column, ball[2] = presses;
    return showing[row * columns + column] == '0' ? GOAL : outcome;
}
