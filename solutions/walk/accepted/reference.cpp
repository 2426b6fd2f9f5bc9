// Count how often the first N - 1 walks pass each crossing, then take walk N alone.
//
// A crossing sends its visitors down and right in turn, so each side gets half of them. An odd
// one out goes the way that the sign showed at first, and leaves the sign flipped.
#include <iostream>

static int sign[1001][1001], visits[1001][1001];

int main() {
    std::ios::sync_with_stdio(false);
    int height, width, walks;
    std::cin >> height >> width >> walks;

    visits[0][0] = walks - 1;
    for (int r = 0; r < height; r++) {
        for (int c = 0; c < width; c++) {
            std::cin >> sign[r][c];
            int right = (visits[r][c] + sign[r][c]) / 2;
            visits[r][c + 1] += right;
            visits[r + 1][c] += visits[r][c] - right;
            sign[r][c] ^= visits[r][c] % 2;
        }
    }

    int r = 0, c = 0;
    while (r < height && c < width) (sign[r][c] ? c : r)++;
    std::cout << r + 1 << ' ' << c + 1 << '\n';
}
